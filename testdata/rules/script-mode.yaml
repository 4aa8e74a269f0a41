about: A script that is started as a program is not executable.
bad:
  - {command: '"$CLAUDE_PROJECT_DIR"/h.sh', files: {h.sh: "true"}}
  - {command: '"$CLAUDE_PROJECT_DIR"/h.sh', files: {h.sh: "true"}, runs: 1}
  - {command: "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/hook", files: {.claude/hooks/hook: "true"}, runs: 1}
good:
  - {command: 'sh "$CLAUDE_PROJECT_DIR"/h.sh', files: {h.sh: "true"}, runs: 1}
  - {script: "#!/bin/sh\necho \"Blocked by h.sh: permission denied\" >&2; exit 2", runs: 1}
