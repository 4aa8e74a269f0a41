about: A guard blocked a command for words that it only prints, searches for or puts in a message. It is a warning for a message to git or gh, unless the guard's reason is about such text. From `why`.
threads: [OffbandMesh/meshcore-firmware#652, Fmarzochi/EGC#1486]
bad:
  - why: true
    runs: 1
    text: 'git commit -m "Do not deploy prod by hand"'
    says: git commit -m text
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    text: 'git commit -m "Co-Authored-By: someone"'
    says: note[mention-blocked]
    script: |
      #!/bin/bash
      if jq -r .tool_input.command | grep -qi co-authored-by; then echo "No attribution." >&2; exit 2; fi
good:
  - why: true
    runs: 1
    text: 'echo "here we go" && ./deploy prod'
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
