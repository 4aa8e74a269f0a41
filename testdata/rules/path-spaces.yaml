about: An unquoted path splits at a space. It is a note while the path has none.
bad:
  - {project: my app, command: python3 $CLAUDE_PROJECT_DIR/h.py, files: {h.py: ""}, runs: 1}
  - {project: my app, command: "${CLAUDE_PROJECT_DIR}/h.sh", files: {h.sh: "#!/bin/sh"}}
  - {command: C:/Program Files/nodejs/node.exe h.js, windows: {exit: 127, stderr: "/usr/bin/bash: line 1: C:/Program: No such file or directory"}}
good: [{project: my app, script: pass, as: h.py, runs: 1}]
