about: The hook reads a key that the payload does not have.
bad:
  - {script: "import json, sys\ndata = json.load(sys.stdin.buffer)\ndata['command']", as: h.py, runs: 1}
  - {script: "#!/bin/sh\ninput=$(cat)\ntool=$(echo \"$input\" | jq -r '.toolName // empty')"}
  - {script: "import json, sys\ndata = json.load(sys.stdin.buffer)\ndata.get('tool_input', {}).get('filePath')", as: h.py}
  - {command: "jq -r .tool_input.cmd >&2", runs: 1}
  - {command: "jq -r .tool_input.comand >&2", matcher: Bash}
  - {script: "import json, os, sys\nd = json.load(sys.stdin.buffer)\nd['tool_input'].get('cmd')", as: h.py, runs: 1}
  - {script: "import json, os, sys\njson.load(sys.stdin.buffer)['tool_input'].get('cmd')", as: h.py, runs: 1}
  - {script: "import json, os, sys\nd = json.load(sys.stdin.buffer)\nd['tool_input'].get('cmd')", as: h.py, matcher: Bash}
good:
  - {script: "import json, sys\ndata = json.load(sys.stdin.buffer)\ndata.get('tool_name') or data.get('tool')", as: h.py, runs: 1}
  - {script: "#!/bin/sh\njq -r .tool_input | jq -r .command >&2"}
  - {command: "jq -r .tool_input.cmd >&2", matcher: mcp__srv__run}
  - {command: "jq -r '.tool_input.cmd // .tool_input.command' >&2", matcher: Bash, runs: 1}
  - {script: "import json, os, sys\ngiven = json.load(sys.stdin.buffer)['tool_input']\ngiven.get('command')", as: h.py, runs: 1}
