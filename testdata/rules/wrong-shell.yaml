about: The hook is written for another shell than the one that runs it.
bad:
  - {command: '"%CLAUDE_PROJECT_DIR%\guard.exe"'}
  - {command: 'node "$env:CLAUDE_PROJECT_DIR/h.js"'}
  - {command: 'echo "open', runs: 1}
  - {script: "#!/bin/dash\ncat <<< x", runs: 1}
  - {command: 'node "$CLAUDE_PROJECT_DIR/h.js"', entry: '"shell": "powershell"'}
  - {command: a && b, windows: {shell: powershell.exe, exit: 1, stderr: "トークン '&&' は、このバージョンでは有効なステートメント区切りではありません。"}}
  - {command: 'PYTHONUTF8=1 python3 "${CLAUDE_PROJECT_DIR}/h.py"', entry: '"shell": "powershell"', files: {h.py: ""}, says: "$env:PYTHONUTF8 = '1'; python"}
  - {command: '${CLAUDE_PROJECT_DIR}/h.ps1', entry: '"shell": "powershell"', files: {h.ps1: ""}, says: '& "${CLAUDE_PROJECT_DIR}/h.ps1"'}
  - {command: 'python3 %CLAUDE_PROJECT_DIR%\h.py', says: every matched tool call is blocked}
good: [{script: "#!/bin/bash\ncat <<< x", runs: 1}, {script: "#!/bin/sh\necho 'x.sh: line 3: syntax error' >&2; exit 2", runs: 1}]
