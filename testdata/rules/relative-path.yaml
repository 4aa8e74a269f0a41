about: A script is named by a relative path, and hooks follow the agent's `cd`.
bad:
  - {command: python3 .claude/hooks/h.py, files: {.claude/hooks/h.py: ""}, dir: src, runs: 2}
  - {command: ./h.sh, files: {h.sh: "#!/bin/sh"}, dir: src, runs: 1}
  - {command: env A=1 bash h.sh, files: {h.sh: ""}}
  - {command: "bash -c 'python3 .claude/hooks/g.py'", files: {.claude/hooks/g.py: ""}, dir: src, runs: 1, says: "fix: cd \"$CLAUDE_PROJECT_DIR\" && bash -c 'python3"}
  - {command: "bash -c 'python3 .claude/hooks/g.py'", files: {.claude/hooks/g.py: ""}}
  - {script: "#!/bin/sh\nexec python3 .claude/hooks/g.py", files: {.claude/hooks/g.py: ""}, dir: src, runs: 1, says: "write \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/g.py"}
  - {script: "#!/bin/sh\nexec python3 .claude/hooks/g.py", files: {.claude/hooks/g.py: ""}}
  - {command: "python3 g.py", project: g.py-demo, files: {g.py: ""}, dir: src, runs: 1}
  - command: cd .claude/hooks && ./guard.sh
    files: {".claude/hooks/guard.sh": ""}
    says: cd "$CLAUDE_PROJECT_DIR"/.claude/hooks && ./guard.sh
good:
  - {command: 'cd "$CLAUDE_PROJECT_DIR" && python3 h.py', files: {h.py: ""}, dir: src, runs: 1}
  - {command: "cd \"$CLAUDE_PROJECT_DIR\" && bash -c 'python3 .claude/hooks/g.py'", files: {.claude/hooks/g.py: ""}, dir: src, runs: 1}
  - {script: "#!/bin/sh\nexec python3 \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/g.py", files: {.claude/hooks/g.py: ""}, dir: src, runs: 1}
  - {script: "#!/bin/sh\ncd \"$CLAUDE_PROJECT_DIR\"\npython3 .claude/hooks/g.py", files: {.claude/hooks/g.py: ""}}
