about: A variable holds an empty, cut or garbled copy of a value in the payload. From `why`.
threads: [opena2a-org/secretless-ai#99]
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
