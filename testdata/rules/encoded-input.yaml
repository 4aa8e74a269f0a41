about: The hook takes the tool's input for JSON inside a string where it is an object, or the other way round. Copilot CLI has sent both.
bad:
  - {runs: 1, as: h.py, script: "import json, sys\njson.loads(json.load(sys.stdin)['tool_input'])\n"}
  - {runs: 1, as: h.py, input: '"{\"command\":\"ls\"}"', script: "import json, sys\njson.load(sys.stdin)['tool_input']['command']\n"}
good:
  - {runs: 1, as: h.py, script: "import json, sys\njson.load(sys.stdin.buffer)['tool_input']['command']\n"}
