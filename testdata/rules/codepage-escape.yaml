about: A legacy code page swallowed a backslash of the payload, so the hook crashed or a guard missed.
bad:
  - {script: "import json, sys\njson.load(sys.stdin)", as: h.py, text: 'echo ）"x', env: ["PYTHONIOENCODING=cp932:surrogateescape"], runs: 1}
  - {script: "import json, re, sys\nif re.search(r'\\brm ', json.load(sys.stdin)['tool_input']['command']): sys.exit(2)", as: h.py, text: "# （一時）\nrm -rf x", env: ["PYTHONIOENCODING=cp932:surrogateescape"], runs: 1}
  - {script: "import json, sys\njson.loads(sys.stdin.buffer.read().decode('cp932', 'surrogateescape'))", as: h.py, text: 'echo ）"x', runs: 1}
  - {command: python h.py, text: 'echo ）"x', windows: {exit: 1, stderr: "json.decoder.JSONDecodeError: Expecting ',' delimiter: line 1 column 400 (char 399)"}}
  - {command: PYTHONUTF8=1 python -I h.py, text: "# （一時）\nrm -rf x", windows: {exit: 0}, says: "its release is not known"}
  - {command: py -3.15 -X utf8=0 h.py, text: "# （一時）\nrm -rf x", windows: {exit: 0}}
  - {command: pwsh -File h.ps1, text: "echo あ", windows: {exit: 0, stderr: "ConvertFrom-Json: JSON からの変換に失敗しました"}, says: "the quote is swallowed"}
  - {command: "$j = $input | ConvertFrom-Json", text: "# （一時）\nrm -rf x", windows: {shell: pwsh.exe, exit: 0}, says: OpenStandardInput}
good:
  - {script: "import json, sys\njson.loads(sys.stdin.buffer.read())", as: h.py, text: 'echo ）"x', env: ["PYTHONIOENCODING=cp932:surrogateescape"], runs: 1}
  - {command: python -X utf8 h.py, text: 'echo ）"x', windows: {exit: 0}}
  - {command: py -3.15 h.py, text: "# （一時）\nrm -rf x", windows: {exit: 0}}
  - {command: C:/Python315/python.exe h.py, text: "# （一時）\nrm -rf x", windows: {exit: 0}}
