about: A Python or PowerShell hook reads stdin as text. It is a note on a machine without a legacy code page.
bad:
  - {script: "import sys\nsys.stdin.read()", as: h.py, text: "echo あ。", env: ["PYTHONIOENCODING=cp1252"], runs: 1}
  - {script: "import json, sys\njson.load(sys.stdin)", as: h.py}
  - {script: "import json, os, sys\nsys.stdout.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py}
  - {script: "import json, os, sys\nfor s in (sys.stdout, sys.stderr):\n  s.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py}
  - {script: "import json, os, sys\nos.environ['PYTHONUTF8'] = '1'\njson.load(sys.stdin)", as: h.py}
  - {command: 'PYTHONUTF8=1 python3 -I "$CLAUDE_PROJECT_DIR"/h.py', files: {h.py: "import json, sys\njson.load(sys.stdin)"}, says: "-I and -E make Python ignore PYTHONUTF8"}
  - {command: 'PYTHONIOENCODING=utf-8 python3 -uE "$CLAUDE_PROJECT_DIR"/h.py', files: {h.py: "import json, sys\njson.load(sys.stdin)"}, says: "with python -X utf8\n"}
  - {command: 'PYTHONUTF8=1 python3 -X utf8=0 "$CLAUDE_PROJECT_DIR"/h.py', files: {h.py: "import json, sys\njson.load(sys.stdin)"}, says: "-X utf8 in place of -X utf8=0"}
  - {command: '"$CLAUDE_PROJECT_DIR"/guard', files: {guard: "#!/usr/bin/python3 -I\nimport json, sys\njson.load(sys.stdin)", .claude/settings.local.json: '{"env": {"PYTHONUTF8": "1"}}'}, says: "ignore PYTHONUTF8"}
  - {needs: pwsh, command: 'pwsh -File "$CLAUDE_PROJECT_DIR"/h.ps1', files: {h.ps1: "[Console]::In.ReadToEnd() | ConvertFrom-Json"}, says: OpenStandardInput}
  - {needs: pwsh, command: "[Console]::InputEncoding = [Text.Encoding]::UTF8; $input | ConvertFrom-Json", entry: '"shell": "powershell"', says: "InputEncoding is set too late"}
  - as: h.py
    script: |
      from sys import stdin
      import json
      json.load(stdin)
  - as: h.py
    script: |
      import json
      json.loads(input())
  - as: h.py
    script: |
      import json, sys as s
      json.load(s.stdin)
good:
  - {script: "import json, sys\nsys.stdin.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py, runs: 1}
  - {script: "import json, os, sys\nfor s in (sys.stdin, sys.stdout):\n  s.reconfigure(encoding='utf-8')\njson.load(sys.stdin)", as: h.py}
  - {script: "import json, os, sys\nif not sys.flags.utf8_mode:\n  os.environ['PYTHONUTF8'] = '1'\n  os.execv(sys.executable, [sys.executable, *sys.argv])\njson.load(sys.stdin)", as: h.py}
  - {command: 'python3 -I -X utf8 "$CLAUDE_PROJECT_DIR"/h.py', files: {h.py: "import json, sys\njson.load(sys.stdin)"}}
  - {command: 'PYTHONUTF8=1 python3 "$CLAUDE_PROJECT_DIR"/h.py -I', files: {h.py: "import json, sys\njson.load(sys.stdin)"}}
  - {needs: pwsh, command: 'pwsh -File "$CLAUDE_PROJECT_DIR"/h.ps1', files: {h.ps1: "[Console]::InputEncoding = [Text.Encoding]::UTF8\n[Console]::In.ReadToEnd()\nfunction Count { $input.Count }"}}
  - as: h.py
    script: |
      import json, sys
      def parse(stdin):
          return json.loads(stdin)
      parse(sys.argv[0] and "{}")
