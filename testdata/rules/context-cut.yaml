about: The hook's context is too long, so the model gets a part of it and the name of a file.
threads: [anthropics/claude-code#64626]
bad:
  - runs: 1
    event: SessionStart
    command: seq 1 6000
  - runs: 1
    host: codex
    trust: hook
    event: SessionStart
    command: seq 1 6000
    says: additionalContextLimit
good:
  - runs: 1
    event: SessionStart
    command: seq 1 2000
