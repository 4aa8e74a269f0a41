about: A traced hook read a key that the payload lacks, and did nothing for want of it. From `why`.
threads: [objectstack-ai/objectui#7260, daymade/claude-code-skills#301]
bad:
  - why: true
    runs: 1
    tool: NotebookEdit
    input: '{"notebook_path":"$P/signed/q1.ipynb"}'
    says: 'with that value at tool_input.file_path: blocked'
    script: |
      #!/bin/bash
      file=$(jq -r '.tool_input.file_path // empty')
      case $file in */signed/*) echo "Signed reports are final." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    more: ',"tool_response":{"stdout":"password=x","stderr":""}'
    says: move the hook to PostToolUseFailure
    script: |
      import json, sys
      def check(call):
          if call["tool_response"].get("exit_code", 0) != 0:
              sys.exit(2)
      check(json.loads(sys.stdin.buffer.read()))
  - why: true
    runs: 1
    as: h.js
    needs: node
    says: the value is at tool_input.command
    script: |
      const fs = require("fs");
      const check = (call) => /prod/.test(call.tool_input.cmd ?? "") && process.exit(2);
      const text = fs.readFileSync(0, "utf8");
      check(JSON.parse(text));
  - why: true
    runs: 1
    event: Stop
    transcript: |
      {"type":"user","message":{"role":"user"}}
    later: |
      {"type":"user","message":{"role":"user"}}
    says: message.role
    script: |
      #!/bin/bash
      transcript=$(jq -r .transcript_path)
      text=$(jq 'select(.role == "user")' "$transcript")
      [ -z "$text" ] || exit 2
  - why: true
    runs: 1
    as: h.py
    event: Stop
    transcript: |
      {"type":"user","message":{"role":"user"}}
    says: message.role
    script: |
      import json, sys
      call = json.loads(sys.stdin.buffer.read())
      for line in open(call["transcript_path"]):
          if json.loads(line).get("role") == "user":
              sys.exit(2)
good:
  - why: true
    runs: 1
    tool: NotebookEdit
    input: '{"notebook_path":"$P/signed/q1.ipynb"}'
    script: |
      #!/bin/bash
      file=$(jq -r '.tool_input.file_path // .tool_input.notebook_path // empty')
      case $file in */signed/*) echo "Signed reports are final." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    as: h.py
    says: the payload has no agent_id
    script: |
      import json, sys
      call = json.loads(sys.stdin.buffer.read())
      if call.get("agent_id") or call["tool_input"].get("run_in_background"):
          sys.exit(0)
      if "deploy prod" in call["tool_input"]["command"]:
          print("CI only.", file=sys.stderr)
          sys.exit(2)
