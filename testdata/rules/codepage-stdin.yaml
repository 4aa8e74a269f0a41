about: A Python hook reads stdin as text. It is a note on a machine without a legacy code page.
bad:
  - {script: "import sys\nsys.stdin.read()", as: h.py, text: "echo あ。", env: ["PYTHONIOENCODING=cp1252"], runs: 1}
  - {script: "import json, sys\njson.load(sys.stdin)", as: h.py}
  - {script: "import json, os, sys\nsys.stdout.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py}
  - {script: "import json, os, sys\nfor s in (sys.stdout, sys.stderr):\n  s.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py}
  - {script: "import json, os, sys\nos.environ['PYTHONUTF8'] = '1'\njson.load(sys.stdin)", as: h.py}
good:
  - {script: "import json, sys\nsys.stdin.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py, runs: 1}
  - {script: "import json, os, sys\nfor s in (sys.stdin, sys.stdout):\n  s.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py}
  - {script: "import json, os, sys\nif not sys.flags.utf8_mode:\n  os.environ['PYTHONUTF8'] = '1'\n  os.execv(sys.executable, [sys.executable, *sys.argv])\njson.load(sys.stdin)", as: h.py}
