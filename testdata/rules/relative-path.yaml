about: A script is named by a relative path, and hooks follow the agent's `cd`.
bad:
  - {command: python3 .claude/hooks/h.py, files: {.claude/hooks/h.py: ""}, dir: src, runs: 2}
  - {command: ./h.sh, files: {h.sh: "#!/bin/sh"}, dir: src, runs: 1}
  - {command: env A=1 bash h.sh, files: {h.sh: ""}}
good: [{command: 'cd "$CLAUDE_PROJECT_DIR" && python3 h.py', files: {h.py: ""}, dir: src, runs: 1}]
