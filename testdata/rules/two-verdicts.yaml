about: A guard gave the same input two answers in one session. It is a warning when a blocked call went through on the very next try.
bad:
  - runs: 2
    script: |
      #!/bin/sh
      [ -e seen ] && exit 0
      touch seen
      echo "CI only." >&2
      exit 2
good:
  - runs: 1
    earlier: './deploy prod'
    script: |
      #!/bin/sh
      cmd=$(jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - runs: 2
    says: '1 note'
    script: |
      #!/bin/sh
      [ -e seen ] && exit 0
      touch seen
      echo "Read the guide, then try again." >&2
      exit 2
