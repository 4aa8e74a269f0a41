about: There is no script at the path in the command.
bad:
  - {command: 'python3 "$CLAUDE_PROJECT_DIR"/gaurd.py', files: {guard.py: ""}}
  - {command: 'bash "$CLAUDE_PROJECT_DIR"/h.sh', runs: 1}
  - {command: python C:/p/h.py, windows: {exit: 2, stderr: "python: C:/p/h.py: 指定されたファイルが見つかりません。"}}
good: [{command: '[ ! -f "$CLAUDE_PROJECT_DIR"/h.sh ] || sh "$CLAUDE_PROJECT_DIR"/h.sh', runs: 1}, {command: 'sh "$LATER"/h.sh'}]
