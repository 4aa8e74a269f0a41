about: A variable is used where the agent does not set or expand it.
bad:
  - {host: codex, trust: hook, command: 'python3 "$CLAUDE_PROJECT_DIR/h.py"'}
  - {command: 'sh "${CLAUDE_PLUGIN_ROOT}/h.sh"', runs: 1}
  - {command: python3, entry: '"args": ["$CLAUDE_PROJECT_DIR/h.py"]'}
  - {command: "python3 \"~/.claude/h.py\"", says: "fix: python3 \"$HOME\"/.claude/h.py"}
  - {command: "python3 '$CLAUDE_PROJECT_DIR/h.py'", files: {h.py: ""}, runs: 1, says: "fix: python3 \"$CLAUDE_PROJECT_DIR\"/h.py"}
  - {command: 'sh "${PROJECT_ROOT}/h.sh"', files: {h.sh: ""}, runs: 1, says: "PROJECT_ROOT is not set"}
good:
  - {command: python3, entry: '"args": ["${CLAUDE_PROJECT_DIR}/h.py"]', files: {h.py: ""}}
  - {command: "python3 \"$CLAUDE_PROJECT_DIR\"/h.py", files: {h.py: ""}, runs: 1}
