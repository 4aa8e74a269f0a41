about: A guard runs after the tool, so what it says it has blocked has happened.
bad:
  - runs: 1
    event: PostToolUse
    command: 'echo "BLOCKED: no deploys" >&2; exit 2'
good:
  - runs: 1
    event: PostToolUse
    command: 'echo "Now update the changelog." >&2; exit 2'
