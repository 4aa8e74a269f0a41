about: The hook starts the agent, whose new session runs the hook again.
threads: [anthropics/claude-code#46678]
bad:
  - event: Stop
    script: |
      #!/bin/sh
      command -v claude >/dev/null || exit 0
      claude -p "Sum up the changes." >>diary.txt
  - event: SessionEnd
    as: h.py
    script: |
      import subprocess
      subprocess.run(["claude", "--model", "haiku", "-p", "Sum up."])
good:
  - event: Stop
    script: |
      #!/bin/sh
      [ -n "$IN_HOOK" ] && exit 0
      command -v claude && IN_HOOK=1 claude -p "Sum up the changes." >>diary.txt
  - event: Stop
    script: |
      #!/bin/sh
      echo "Try claude -p next" >>diary.txt
  - event: Stop
    script: |
      #!/bin/sh
      dir="$HOME/.cache/claude"; mkdir -p "$dir"
