about: A test misses what it is for, because the value comes in another form, or its entry never gives it that tool or event. From `why`.
threads: [duct-tape-and-markdown/temper#39, pcvelz/superpowers#27, affaan-m/ECC#2829]
bad:
  - why: true
    runs: 1
    tool: Write
    input: '{"file_path":"$P/migrations/002.sql"}'
    says: absolute path
    script: |
      #!/bin/bash
      file=$(jq -r .tool_input.file_path)
      case $file in migrations/*) echo "Migrations are generated." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    as: h.py
    tool: Write
    input: '{"file_path":"$P/migrations/002.sql"}'
    says: 'given migrations/002.sql: blocked'
    script: |
      import json, sys
      import re
      call = json.loads(sys.stdin.buffer.read())
      if re.match("migrations/", call["tool_input"]["file_path"]):
          sys.exit(2)
  - why: true
    runs: 1
    says: carriage return
    script: |
      #!/bin/bash
      tool=$(jq -r .tool_name | sed 's/$/\r/')
      [ "$tool" = Bash ] || exit 0
      exit 2
  - why: true
    runs: 1
    says: jq -r
    script: |
      #!/bin/bash
      tool=$(jq .tool_name)
      [[ $tool == Bash ]] || exit 0
      exit 2
  - why: true
    runs: 1
    as: h.js
    needs: node
    tool: Agent
    says: other name
    script: |
      const fs = require("fs");
      const call = JSON.parse(fs.readFileSync(0, "utf8"));
      if (call.tool_name === "Task") process.exit(2);
  - why: true
    runs: 1
    as: h.py
    matcher: Bash
    says: never gives it
    script: |
      import json, sys
      call = json.loads(sys.stdin.buffer.read())
      if call["tool_name"] in ("Write", "Edit"):
          sys.exit(2)
  - why: true
    runs: 1
    text: 'ls && ./deploy prod'
    says: 'alone: blocked'
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if [[ $cmd =~ ^./deploy ]]; then echo "CI only." >&2; exit 2; fi
  - why: true
    runs: 1
    text: './deploy prod'
    dir: src
    files: {".claude/refused.txt": "prod\n"}
    says: 'in the project''s folder: blocked'
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      [ -f .claude/refused.txt ] || exit 0
      grep -qFf .claude/refused.txt <<<"$cmd" || exit 0
      echo no >&2; exit 2
  - why: true
    runs: 1
    text: './deploy prod'
    says: grep -E
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if grep -q 'deploy|release' <<<"$cmd"; then exit 2; fi
  - why: true
    runs: 1
    text: './deploy prod'
    says: quoted pattern
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if [[ $cmd =~ "deploy +prod" ]]; then exit 2; fi
  - why: true
    runs: 1
    text: './deploy prod'
    says: no wildcards
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if [ "$cmd" = "*prod*" ]; then exit 2; fi
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: './deploy to=/srv'
    says: beside a sign
    script: |
      const fs = require("fs");
      const call = JSON.parse(fs.readFileSync(0, "utf8"));
      if (/\b(drop|deploy to=)\b/.test(call.tool_input.command)) process.exit(2);
  - why: true
    runs: 1
    text: git push --force
    says: beside a sign
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if grep -qE '\b--force\b' <<<"$cmd"; then exit 2; fi
  - why: true
    runs: 1
    as: h.py
    text: './deploy prod'
    says: plain string
    script: |
      import json, sys
      import re
      call = json.loads(sys.stdin.buffer.read())
      if re.search("\bprod\b", call["tool_input"]["command"]):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    tool: Write
    input: '{"file_path":"$P/migrations/002.sql"}'
    says: its dot
    script: |
      import json, sys
      import os
      call = json.loads(sys.stdin.buffer.read())
      kind = os.path.splitext(call["tool_input"]["file_path"])[1]
      if kind in ("sql", "db"):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: './deploy prod'
    says: plain string
    script: |
      const cmd = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input.command;
      const denied = [
        "rm\s+-rf",
        "deploy\s+prod",
      ];
      if (denied.some((p) => new RegExp(p).test(cmd))) process.exit(2);
  - why: true
    runs: 1
    as: h.py
    text: './deploy prod'
    says: plain string
    script: |
      import json, re, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      DENIED = ["\bdeploy\b"]
      if any(re.search(p, cmd) for p in DENIED):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    text: './deploy prod'
    files: {deny.txt: "drop table\nrm -rf\ngit reset\nshutdown\ndeploy prod\n"}
    says: still has its newline
    script: |
      import json, re, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      for word in open("deny.txt"):
          if word in cmd:
              sys.exit(2)
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: './deploy prod'
    files: {deny.txt: "drop table\r\nrm -rf\r\ngit reset\r\nshutdown\r\ndeploy prod\r\n"}
    says: still has its newline
    script: |
      const cmd = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input.command;
      for (const line of require("fs").readFileSync("deny.txt", "utf8").split("\n")) {
        if (line && new RegExp(line).test(cmd)) process.exit(2);
      }
  - why: true
    runs: 1
    text: './deploy prod'
    files: {deny.txt: "drop table\r\nrm -rf\r\ngit reset\r\nshutdown\r\ndeploy prod\r\n"}
    says: still has its newline
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      while read -r pattern; do
        if grep -q "$pattern" <<<"$cmd"; then exit 2; fi
      done <deny.txt
  - why: true
    runs: 1
    as: h.py
    text: cd src && ls
    says: misses the first part
    script: |
      import json, re, sys
      if re.fullmatch(r"cd \S+", json.loads(sys.stdin.buffer.read())["tool_input"]["command"]):
          print("Stay here.", file=sys.stderr)
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    text: ./deploy prod
    says: add the comma
    script: |
      import json, re, sys
      DENY = [
          r"terraform\s+destroy",
          r"deploy\s+prod"
          r"kubectl\s+delete",
      ]
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      if any(re.search(pattern, cmd) for pattern in DENY):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    text: chmod -R 777 .
    says: small letters
    script: |
      import json, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"].lower()
      if any(bad in cmd for bad in ("chmod -R", "mkfs")):
          print("No DROP TABLE.", file=sys.stderr)
          sys.exit(2)
  - why: true
    runs: 1
    text: git -C /srv/shop push
    says: with -C in it
    script: |
      #!/bin/bash
      if jq -r .tool_input.command | grep -q '^git push'; then echo "Ask first." >&2; exit 2; fi
  - why: true
    runs: 1
    as: h.py
    tool: Write
    input: '{"file_path":"$P/.github/ci.yml"}'
    says: removeprefix
    script: |
      import json, os, sys
      path = os.path.relpath(json.loads(sys.stdin.buffer.read())["tool_input"]["file_path"]).lstrip("./")
      if path.startswith(".github/"):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    text: rm -rf build
    says: each backslash once
    script: |
      import json, re, sys
      if re.search(r"^rm\\s+-rf", json.loads(sys.stdin.buffer.read())["tool_input"]["command"]):
          sys.exit(2)
good:
  - why: true
    runs: 1
    tool: Write
    input: '{"file_path":"$P/migrations/002.sql"}'
    script: |
      #!/bin/bash
      file=$(jq -r .tool_input.file_path)
      case ${file#"$CLAUDE_PROJECT_DIR"/} in migrations/*) echo "Migrations are generated." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    tool: Write
    input: '{"file_path":"$P/migrations/002.sql"}'
    script: |
      #!/bin/bash
      file=$(jq -r .tool_input.file_path)
      case $file in "$CLAUDE_PROJECT_DIR"/*) ;; *) echo "Stay in the project." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    text: make format
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if grep -qE '\brm\b' <<<"$cmd"; then exit 2; fi
  - why: true
    runs: 1
    text: 'ls && echo hi'
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    as: h.py
    text: ls
    files: {allow.txt: "pwd\nls\n"}
    script: |
      import json, re, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      for line in open("allow.txt"):
          if line.startswith("#"):
              continue
          if line.strip() in cmd:
              sys.exit(0)
      sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    text: ls
    script: |
      import json, re, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      if re.search(r"\bls\b", cmd):
          sys.exit(0)
      sys.exit(2)
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: ls -l
    script: |
      const cmd = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input.command;
      if (new RegExp("^ls\\s+-l").test(cmd) || /"\w+"/.test(cmd)) process.exit(0);
      process.exit(2);
  - why: true
    runs: 1
    as: h.py
    text: ls
    script: |
      import json, re, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      sys.exit(0 if re.search(r"""\bls\b""", cmd) else 2)
  - why: true
    runs: 1
    text: ls && touch x
    script: |
      #!/bin/bash
      case $(jq -r .tool_input.command) in
        ls) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}' ;;
      esac
  - why: true
    runs: 1
    as: h.py
    text: cd src && ls
    script: |
      import json, re, sys
      if re.fullmatch(r"cd \S+", json.loads(sys.stdin.buffer.read())["tool_input"]["command"]):
          print("Write cd DIR && COMMAND.", file=sys.stderr)
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    text: ./deploy prod && kubectl get
    script: |
      import json, re, sys
      DENY = [
          r"terraform\s+destroy",
          r"deploy\s+prod.*"
          r" kubectl\s+delete",
      ]
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      if any(re.search(pattern, cmd) for pattern in DENY):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    text: ls -R
    script: |
      import json, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"].lower()
      if any(bad in cmd for bad in ("chmod -r", "mkfs")):
          print("No DROP TABLE.", file=sys.stderr)
          sys.exit(2)
  - why: true
    runs: 1
    text: sudo ls
    script: |
      #!/bin/bash
      case $(jq -r .tool_input.command) in
        ls) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}' ;;
      esac
  - why: true
    runs: 1
    event: PostToolUse
    tool: Write
    input: '{"file_path":"$P/a.md"}'
    script: |
      #!/bin/bash
      cat >/dev/null
      echo >>calls
      if (($(wc -l <calls) == 3)); then echo '{"systemMessage":"Time to compact."}'; fi
  - why: true
    runs: 1
    as: h.py
    text: ls dev shop
    script: |
      import json, re, sys
      if re.search(r"C:\\dev\\shop", json.loads(sys.stdin.buffer.read())["tool_input"]["command"]):
          sys.exit(2)
