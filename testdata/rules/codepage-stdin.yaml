about: A Python hook reads stdin as text. It is a note on a machine without a legacy code page.
bad:
  - {script: "import sys\nsys.stdin.read()", as: h.py, text: "echo あ。", env: ["PYTHONIOENCODING=cp1252"], runs: 1}
  - {script: "import json, sys\njson.load(sys.stdin)", as: h.py}
good: [{script: "import json, sys\nsys.stdin.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py, runs: 1}]
