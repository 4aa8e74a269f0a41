about: There is no script at the path in the command.
bad:
  - {command: 'python3 "$CLAUDE_PROJECT_DIR"/gaurd.py', files: {guard.py: ""}}
  - {command: 'bash "$CLAUDE_PROJECT_DIR"/h.sh', runs: 1}
  - {command: python C:/p/h.py, windows: {exit: 2, stderr: "python: C:/p/h.py: 指定されたファイルが見つかりません。"}}
  - {script: "#!/bin/sh\nexec python3 \"$CLAUDE_PROJECT_DIR\"/gone.py", runs: 1}
  - {command: "python3 \"$CLAUDE_PROJECT_DIR/\uFFFDK.py\"", says: save the settings as UTF-8}
good:
  - {command: '[ ! -f "$CLAUDE_PROJECT_DIR"/h.sh ] || sh "$CLAUDE_PROJECT_DIR"/h.sh', runs: 1}
  - {command: 'sh "$LATER"/h.sh', says: 1 note}
  - {script: "import sys\nprint(\"Blocked by h.py: ticket number not found in commit message\", file=sys.stderr)\nsys.exit(2)", as: h.py, runs: 1}
  - {command: "perl \"$CLAUDE_PROJECT_DIR\"/h.pl", files: {h.pl: "open(F, \"</nope\") or die \"cannot open: $!\""}, needs: perl, runs: 1}
