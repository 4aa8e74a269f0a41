about: A script is UTF-16, is Python in a legacy code page, has a byte order mark before `#!`, or lacks the one that Windows PowerShell 5.1 needs.
bad:
  - {script: "\ufeff#!/bin/bash\ntrue\n", runs: 1}
  - {command: '"$CLAUDE_PROJECT_DIR"/powershell -File "$CLAUDE_PROJECT_DIR"/h.ps1', files: {h.ps1: "'禁止です'\r\n", powershell: "#!/bin/sh"}, says: "Windows PowerShell 5.1"}
  - {command: '"$CLAUDE_PROJECT_DIR"/powershell -File "$CLAUDE_PROJECT_DIR"/h.ps1', files: {h.ps1: "\n# 止める。\nexit 2\n", powershell: "#!/bin/sh"}, says: "h.ps1:2"}
  - {command: 'python3 "$CLAUDE_PROJECT_DIR"/h.py', setup: 'printf "print(\"\202\240\")" >h.py', says: legacy code page}
good:
  - {script: "\ufeffpass\n", as: h.py, runs: 1}
  - {command: '"$CLAUDE_PROJECT_DIR"/powershell -File "$CLAUDE_PROJECT_DIR"/h.ps1', files: {h.ps1: "\ufeff'禁止です'\r\n", powershell: "#!/bin/sh"}}
  - {command: '"$CLAUDE_PROJECT_DIR"/powershell -File "$CLAUDE_PROJECT_DIR"/h.ps1', files: {h.ps1: "# 止める。\r\nexit 2\r\n", powershell: "#!/bin/sh"}}
  - {needs: pwsh, command: 'pwsh -File "$CLAUDE_PROJECT_DIR"/h.ps1', files: {h.ps1: "'禁止です'\n"}}
