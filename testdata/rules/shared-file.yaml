about: Two hooks of one event, which run in parallel, use a file that one of them overwrites. From `why`.
bad:
  - why: true
    runs: 1
    event: PostToolUse
    beside: 'echo b >state'
    script: |
      #!/bin/bash
      state=$CLAUDE_PROJECT_DIR/state
      echo a >"$state"
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    beside: 'cat state >/dev/null'
    says: stale
    script: |
      import json, sys
      open("state", "w").write("a")
good:
  - why: true
    runs: 1
    event: PostToolUse
    beside: 'echo b >>log'
    script: |
      #!/bin/bash
      echo a >>log
