about: The hook reads a key that the payload does not have.
bad:
  - {script: "import json, sys\ndata = json.load(sys.stdin.buffer)\ndata['command']", as: h.py, runs: 1}
  - {script: "#!/bin/sh\ninput=$(cat)\ntool=$(echo \"$input\" | jq -r '.toolName // empty')"}
  - {script: "import json, sys\ndata = json.load(sys.stdin.buffer)\ndata.get('tool_input', {}).get('filePath')", as: h.py}
good:
  - {script: "import json, sys\ndata = json.load(sys.stdin.buffer)\ndata.get('tool_name') or data.get('tool')", as: h.py, runs: 1}
  - {script: "#!/bin/sh\njq -r .tool_input | jq -r .command >&2"}
