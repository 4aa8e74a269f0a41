about: A shell, an interpreter or a common tool reported an error, though the hook exited 0. The same table of wordings adds its cause and fix to other rules' findings.
threads: [st0012/cctop#262]
bad:
  - runs: 1
    text: "ls\n./deploy prod"
    says: 'printf ''%s'
    script: |
      #!/bin/sh
      input=$(cat)
      cmd=$(printf '%b' "$input" | jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - runs: 1
    as: h.py
    says: cannot import rulebook
    script: |
      import json
      try:
          import rulebook
      except ImportError as error:
          print(json.dumps({"systemMessage": f"Rules are off: {error}"}))
good:
  - runs: 1
    text: "ls\n./deploy prod"
    script: |
      #!/bin/sh
      input=$(cat)
      cmd=$(printf '%s' "$input" | jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
