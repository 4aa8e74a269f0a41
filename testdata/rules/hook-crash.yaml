about: The hook failed, and no other rule says why.
bad:
  - {script: "raise ValueError('blocked list is empty')", as: h.py, runs: 1}
  - {script: "open('missing.txt')", as: h.py, runs: 1}
  - {event: PostToolUse, tool: Write, input: '{"file_path":"$P/new.js"}', says: the file that the call is about, as: h.py, runs: 1,
     script: "import json, sys\nopen(json.loads(sys.stdin.buffer.read())['tool_input']['file_path'])"}
good: [{script: pass, as: h.py, runs: 1}]
