about: The payload arrived with one or more byte order marks.
bad: [{script: "import json, sys\njson.loads(sys.stdin.buffer.read().decode())", as: h.py, before: "\ufeff\ufeff", runs: 1}]
good: [{script: "import json, sys\njson.loads(sys.stdin.buffer.read().decode())", as: h.py, runs: 1}]
