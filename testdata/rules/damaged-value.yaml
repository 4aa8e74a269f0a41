about: A variable holds an empty, cut or garbled copy of a value in the payload. From `why`.
threads: [opena2a-org/secretless-ai#99, cooneycw/claude-power-pack#700]
bad:
  - why: true
    runs: 1
    text: 'echo "shipping" && ./deploy prod'
    says: first escaped quote
    script: |
      #!/bin/bash
      cmd=$(sed -n 's/.*"command":"\([^"]*\)".*/\1/p')
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    says: can be read only once
    script: |
      #!/bin/bash
      tool=$(jq -r .tool_name)
      cmd=$(jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: echo 倉庫
    says: setEncoding
    script: |
      const fs = require("fs");
      const bytes = fs.readFileSync(0), cut = bytes.indexOf("庫") + 1;
      JSON.parse("" + bytes.subarray(0, cut) + bytes.subarray(cut));
  - why: true
    runs: 1
    as: h.py
    after: ' </dev/null'
    says: a launcher did not pass it on
    script: |
      import json, sys
      text = sys.stdin.read()
      if text:
          sys.exit(2)
  - why: true
    runs: 1
    says: set in a subshell
    script: |
      #!/bin/bash
      found=0
      jq -r .tool_input.command | while read -r cmd; do
        found=1
      done
      [ "$found" = 1 ] && exit 2
      exit 0
  - why: true
    runs: 1
    event: PostToolUse
    tool: Write
    input: '{"file_path":"$P/my notes.md"}'
    says: split at its spaces
    script: |
      #!/bin/bash
      file=$(jq -r .tool_input.file_path)
      wc -l $file >/dev/null 2>&1
      exit 0
  - why: true
    runs: 1
    text: './deploy prod'
    says: shifted
    script: |
      #!/bin/bash
      IFS=$'\t' read -r file cmd < <(jq -r '[.tool_input.file_path // "", .tool_input.command] | @tsv')
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    event: PostToolUse
    says: jq printed null
    script: |
      #!/bin/bash
      file=$(jq -r .tool_input.path)
      basename "$file" >/dev/null
  - why: true
    runs: 1
    text: 'ls * x'
    says: names of files
    script: |
      #!/bin/bash
      input=$(cat)
      cmd=$(echo $input | jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    text: './deploy prod'
    files: {"refused.txt": "release\nprod"}
    says: last line
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      while read -r word; do
        case $cmd in *"$word"*) exit 2 ;; esac
      done <refused.txt
good:
  - why: true
    runs: 1
    text: 'echo "a\\"'
    script: |
      #!/bin/bash
      input=$(cat)
      tool=$(jq -r .tool_name <<<"$input")
      cmd=$(echo "$input" | jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    says: h.py
    files: {"h.py": "import sys\nsys.stdin.buffer.read()\n"}
    script: |
      #!/bin/bash
      here=$(CDPATH= cd "$CLAUDE_PROJECT_DIR" && pwd)
      for py in python3; do exec "$py" "$here/h.py"; done
