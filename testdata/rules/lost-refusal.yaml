about: The hook decided to refuse, and that never reached the agent. From `why`.
bad:
  - why: true
    runs: 1
    text: './deploy prod'
    says: subshell
    script: |
      #!/bin/bash
      jq -r .tool_input.command | while read -r cmd; do
        case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
      done
      exit 0
  - why: true
    runs: 1
    as: h.py
    text: './deploy prod'
    says: SystemExit
    script: |
      import json, sys
      try:
          call = json.loads(sys.stdin.buffer.read())
          if "deploy prod" in call["tool_input"]["command"]:
              print("CI only.", file=sys.stderr)
              sys.exit(2)
      except:
          pass
  - why: true
    runs: 1
    as: h.py
    says: 'sys.exit(main())'
    script: |
      import json, sys
      def main():
          print("CI only.", file=sys.stderr)
          return 2
      main()
  - why: true
    runs: 1
    as: h.js
    needs: node
    after: ' 2>&1 | tee log'
    says: replaced that status
    script: |
      const fs = require("fs");
      const call = JSON.parse(fs.readFileSync(0, "utf8"));
      console.error("CI only.");
      process.exit(2);
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: './deploy prod'
    says: chose the status 2
    script: |
      const cmd = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input.command;
      if (cmd.includes("prod")) {
        console.error("CI only.");
        process.exitCode = 2;
      }
      process.exit(0);
  - why: true
    runs: 1
    text: './deploy prod'
    says: chose the status 2
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      check() {
        if [[ $cmd == *prod* ]]; then
          echo "CI only." >&2
          return 2
        fi
      }
      check
      exit 0
  - why: true
    runs: 1
    as: h.py
    text: './deploy prod'
    says: chose the status 2
    script: |
      import json, re, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      for word in ("prod", "live"):
          code = 0
          if word in cmd:
              code = 2
              print("CI only.", file=sys.stderr)
      sys.exit(code)
good:
  - why: true
    runs: 1
    text: './deploy prod'
    after: ' 2>/dev/null || echo ''{"decision":"block","reason":"no"}'''
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    as: h.py
    script: |
      import json, sys
      def main():
          print("CI only.", file=sys.stderr)
          return 2
      sys.exit(main())
  - why: true
    runs: 1
    text: ls
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      echo "debug: checking $cmd" >&2
      
      status=2
      case $cmd in ls*) status=0 ;; esac
      exit $status
