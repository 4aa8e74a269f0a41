about: The hook looks for its input in a variable that no agent sets.
bad: [{command: 'echo "$CLAUDE_TOOL_INPUT" >/dev/null'}, {script: "import os\nos.environ['CLAUDE_TOOL_NAME']", as: h.py, runs: 1}]
good: [{script: "#!/bin/sh\nTOOL_NAME=x\necho \"$TOOL_NAME\" >&2", runs: 1}]
