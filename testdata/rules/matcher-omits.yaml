about: A guard has a branch for a tool that the matchers of its entries leave out.
threads: [disler/claude-code-damage-control#10]
bad:
  - as: h.py
    script: |
      import json, sys
      call = json.loads(sys.stdin.buffer.read())
      if call["tool_name"] == "Write":
          sys.exit(2)
      if call["tool_name"] == "Bash":
          sys.exit(0)
    matcher: Bash
    says: 'Bash|Write'
good:
  - as: h.py
    script: |
      import json, sys
      call = json.loads(sys.stdin.buffer.read())
      if call["tool_name"] == "Write":
          sys.exit(2)
      if call["tool_name"] == "Bash":
          sys.exit(0)
    matcher: 'Bash|Write'
