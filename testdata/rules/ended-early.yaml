about: A shell script ended at a command that failed, by `set -e`, an ERR trap or its last test. From `why`.
threads: [nyldn/claude-octopus#313, edouard-claude/snip#27, stuinfla/ruvnet-brain#80, deftai/directive#2846, Digital-Process-Tools/claude-remember#200]
bad:
  - why: true
    runs: 1
    text: './deploy prod'
    says: grep found no match
    script: |
      #!/bin/bash
      set -euo pipefail
      cmd=$(jq -r .tool_input.command)
      ticket=$(grep -oE 'OPS-[0-9]+' <<<"$cmd")
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    after: ' || true'
    says: 'h.sh:5'
    script: |
      #!/bin/sh
      set -e
      trap 'echo done >/dev/null' EXIT
      cmd=$(jq -r .tool_input.command)
      ticket=$(echo "$cmd" | grep OPS)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    says: '((count++))'
    script: |
      #!/bin/bash
      set -e
      count=0
      ((count++))
      exit 0
  - why: true
    runs: 1
    says: ERR trap
    script: |
      #!/bin/bash
      trap 'exit 0' ERR
      cmd=$(jq -r .tool_input.command)
      ticket=$(grep OPS <<<"$cmd")
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    says: its last test
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      [[ $cmd == *prod* ]] && { echo no >&2; exit 2; }
  - why: true
    runs: 1
    event: UserPromptSubmit
    says: jq returned 2
    script: |
      #!/bin/bash
      jq -n --rawfile notice notice.txt . 2>/dev/null
  - why: true
    runs: 1
    says: set -u ended
    script: |
      #!/bin/bash
      set -eu
      count=1
      (( count > limit ))
  - why: true
    runs: 1
    says: a loop returns
    script: |
      #!/bin/bash
      while read -r line; do
        [ -z "$line" ] && break
      done <<<text || exit 0
      cmd=$(jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
good:
  - why: true
    runs: 1
    says: 'ticket = ""'
    script: |
      #!/bin/bash
      set -euo pipefail
      cmd=$(jq -r .tool_input.command)
      ticket=$(grep -oE 'OPS-[0-9]+' <<<"$cmd" || true)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
