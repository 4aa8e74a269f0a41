about: A checker failed, and the hook that was to object did not see its status. From `why`.
bad:
  - why: true
    runs: 1
    event: PostToolUse
    files: {"bin/lint": "#!/bin/sh\necho \"2 problems\"\nexit 1\n"}
    says: '$? was 0'
    script: |
      #!/bin/bash
      out=$(lint 2>&1 | tail -20)
      if [ $? -ne 0 ]; then echo "$out" >&2; exit 2; fi
  - why: true
    runs: 1
    event: PostToolUse
    files: {"bin/lint": "#!/bin/sh\necho \"2 problems\"\nexit 1\n"}
    script: |
      #!/bin/bash
      out=$(lint 2>&1) || true
      status=$?
      [ $status = 0 ] || exit 2
  - why: true
    runs: 1
    event: PostToolUse
    files: {"bin/lint": "#!/bin/sh\necho \"2 problems\"\nexit 1\n"}
    says: pipefail
    script: |
      #!/bin/bash
      if ! lint | tail -5 >/dev/null; then exit 2; fi
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    files: {"bin/lint": "#!/bin/sh\necho \"2 problems\"\nexit 1\n"}
    says: neither
    script: |
      import json, sys
      import subprocess
      ran = subprocess.run(["lint"], capture_output=True)
      if ran.stderr:
          sys.exit(2)
  - why: true
    runs: 1
    event: PostToolUse
    files: {"tools/lint": "#!/bin/sh\necho \"2 problems\"\nexit 1\n"}
    says: './tools/lint failed with status 1'
    script: |
      #!/bin/bash
      cd "$CLAUDE_PROJECT_DIR" || exit 0
      out=$(./tools/lint 2>&1 | tail -20)
      if [ $? -ne 0 ]; then echo "$out" >&2; exit 2; fi
  - why: true
    runs: 1
    event: Stop
    files: {"bin/check": "#!/bin/sh\necho wrong\nexit 1\n"}
    says: always empty
    script: |
      #!/bin/bash
      cat >/dev/null
      errors=$(check >/dev/null 2>&1)
      if [ -n "$errors" ]; then echo "$errors" >&2; exit 2; fi
good:
  - why: true
    runs: 1
    event: PostToolUse
    files: {"tools/lint": "#!/bin/sh\necho \"2 problems\"\nexit 1\n"}
    script: |
      #!/bin/bash
      set -e
      trap 'echo "lint failed" >&2; exit 2' ERR
      "$CLAUDE_PROJECT_DIR"/tools/lint
  - why: true
    runs: 1
    event: PostToolUse
    files: {"bin/lint": "#!/bin/sh\necho \"2 problems\"\nexit 1\n"}
    script: |
      #!/bin/bash
      out=$(lint 2>&1)
      if [ $? -ne 0 ]; then echo "$out" >&2; exit 2; fi
  - why: true
    runs: 1
    event: PostToolUse
    files: {"bin/lint": "#!/bin/sh\necho \"2 problems\"\nexit 1\n"}
    script: |
      #!/bin/bash
      lint >/dev/null || true
      out=$(ls)
      if [ $? -ne 0 ]; then echo "$out" >&2; exit 2; fi
  - why: true
    runs: 1
    event: Stop
    files: {"bin/check": "#!/bin/sh\necho harmless\nexit 1\n"}
    script: |
      #!/bin/bash
      cat >/dev/null
      errors=$(check 2>&1 >/dev/null)
      if [ -n "$errors" ]; then echo "$errors" >&2; exit 2; fi
