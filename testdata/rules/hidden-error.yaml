about: An exception was caught, or a program failed unseen, and the hook did nothing. From `why`.
threads: [fcakyon/claude-codex-settings#46, anthropics/claude-code#13568, Fmarzochi/EGC#710, terrylica/cc-skills#137, Digital-Process-Tools/claude-remember#165]
bad:
  - why: true
    runs: 1
    as: h.py
    after: ' 2>/dev/null || true'
    says: before it ran any line
    script: |
      import json, sys
      if True print()
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    more: ',"tool_response":{"stdout":"password=x","stderr":""}'
    says: AttributeError
    script: |
      import json, sys
      try:
          call = json.loads(sys.stdin.buffer.read())
          if "password=" in call["tool_response"].lower():
              print("A credential.", file=sys.stderr)
              sys.exit(2)
      except Exception:
          pass
  - why: true
    runs: 1
    as: h.js
    needs: node
    event: PostToolUse
    more: ',"tool_response":{"stdout":"password=x","stderr":""}'
    says: is not a function
    script: |
      const fs = require("fs");
      try {
        const call = JSON.parse(fs.readFileSync(0, "utf8"));
        if (call.tool_response.includes("password=")) process.exit(2);
      } catch {}
  - why: true
    runs: 1
    says: not valid for this grep
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if grep -qE 'deploy (prod' <<<"$cmd" 2>/dev/null; then exit 2; fi
  - why: true
    runs: 1
    after: ' 2>/dev/null'
    says: no-such-checker
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if [ -n "$cmd" ]; then no-such-checker "$cmd" || exit 0; fi
      exit 2
  - why: true
    runs: 1
    as: h.py
    says: cannot import rulebook
    script: |
      import json, sys
      try:
          import rulebook
      except ImportError:
          sys.exit(0)
      call = json.loads(sys.stdin.buffer.read())
      if "deploy prod" in call["tool_input"]["command"]:
          print("CI only.", file=sys.stderr)
          sys.exit(2)
  - why: true
    runs: 1
    says: no-such-parser is not on its PATH
    script: |
      #!/bin/bash
      command -v no-such-parser >/dev/null || exit 0
      cmd=$(jq -r .tool_input.command)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    text: |
      ./deploy prod
    padding: 400000
    says: SIGPIPE
    script: |
      #!/bin/bash
      set -o pipefail
      cmd=$(jq -r .tool_input.command)
      if echo "$cmd" | grep -q prod; then echo no >&2; exit 2; fi
  - why: true
    runs: 1
    as: h.js
    needs: node
    says: of valid JSON
    script: |
      const fs = require("fs");
      try {
        JSON.parse(fs.readFileSync(0, "utf8").slice(0, 40));
      } catch {}
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    says: ls failed with status 2
    script: |
      import json, sys
      import subprocess
      subprocess.run(["ls", "--no-such"], capture_output=True)
  - why: true
    runs: 1
    files: {"policy.json": "{\"allow\":false}"}
    says: takes false for absent
    script: |
      #!/bin/bash
      [ "$(jq '.allow // true' policy.json)" = true ] && exit 0
      exit 2
  - why: true
    runs: 1
    as: h.py
    text: "./deploy prod # it's late"
    says: fall back on the unsplit text
    script: |
      import json, shlex, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      try:
          words = shlex.split(cmd)
      except ValueError:
          words = []
      if "prod" in words:
          sys.exit(2)
  - why: true
    runs: 1
    as: h.js
    needs: node
    event: PostToolUse
    says: ls failed with status 2
    script: |
      const { execSync } = require("child_process");
      require("fs").readFileSync(0);
      try { execSync("ls --no-such", { stdio: "pipe" }); } catch {}
  - why: true
    runs: 1
    says: not one JSON value
    script: |
      #!/bin/bash
      input=$(cat)
      jq empty <<<"${input%?}" 2>/dev/null || exit 0
      exit 2
  - why: true
    runs: 1
    as: h.js
    needs: node
    event: PostToolUse
    says: in milliseconds
    script: |
      require("fs").readFileSync(0);
      if (require("child_process").spawnSync("sleep", ["5"], { timeout: 30 }).status === 1) process.exit(2);
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    says: drop shell=True
    script: |
      import subprocess, sys
      sys.stdin.buffer.read()
      if subprocess.run(["python3", "-c", "exit(1)"], shell=True).returncode:
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    setup: touch ~/deny.txt
    says: nothing expanded the ~
    script: |
      import os, sys
      sys.stdin.buffer.read()
      if os.path.exists("~/deny.txt"):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.js
    needs: node
    setup: touch ~/deny.txt
    says: nothing expanded the ~
    script: |
      const fs = require("fs");
      fs.readFileSync(0);
      if (fs.existsSync("~/deny.txt")) process.exit(2);
  - why: true
    runs: 1
    setup: touch ~/deny.txt
    says: nothing expanded the ~
    script: |
      #!/bin/bash
      cat >/dev/null
      if [ -f "~/deny.txt" ]; then exit 2; fi
  - why: true
    runs: 1
    event: PostToolUse
    padding: 200000
    says: at most 128 KiB
    script: |
      #!/bin/bash
      exec 2>>errors.log
      export PAYLOAD="$(cat)"
      jq -r .session_id <<<"$PAYLOAD" >>calls.log
      exit 0
  - why: true
    runs: 1
    event: Stop
    setup: rm -r .git && git init -q && touch 表.md
    says: core.quotePath
    script: |
      #!/bin/bash
      cat >/dev/null
      git status --porcelain | cut -c4- | tr -d '"' | grep md | while read -r path; do git add -- "$path" 2>/dev/null; done
      exit 0
good:
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    more: ',"tool_response":{"stdout":"password=x","stderr":""}'
    script: |
      import json, sys
      try:
          call = json.loads(sys.stdin.buffer.read())
          if "password=" in call["tool_response"]["stdout"].lower():
              print("A credential.", file=sys.stderr)
              sys.exit(2)
      except Exception:
          pass
  - why: true
    runs: 1
    as: h.py
    earlier: './deploy prod'
    says: in 2 traced calls
    script: |
      import json, sys
      try:
          import no_such_yaml
      except ImportError:
          pass
      try:
          open("overrides.txt")
      except FileNotFoundError:
          pass
      call = json.loads(sys.stdin.buffer.read())
      if "deploy prod" in call["tool_input"]["command"]:
          print("CI only.", file=sys.stderr)
          sys.exit(2)
  - why: true
    runs: 1
    says: stat returned 1
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      age=$(stat --no-such . 2>/dev/null || stat -c %Y .)
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: './deploy prod'
    says: ENOENT
    script: |
      const fs = require("fs");
      let more = [];
      try {
        more = JSON.parse(fs.readFileSync("extra.json"));
      } catch {}
      const call = JSON.parse(fs.readFileSync(0, "utf8"));
      if (call.tool_input.command.includes("prod")) {
        console.error("CI only.");
        process.exit(2);
      }
  - why: true
    runs: 1
    event: Stop
    files: {"bin/check": "#!/bin/sh\n"}
    script: |
      #!/bin/bash
      check >&2 || exit 2
      if command -v no-such-linter >/dev/null; then no-such-linter >&2 || exit 2; fi
  - why: true
    runs: 1
    as: h.py
    text: "ls # it's late"
    says: No closing quotation
    script: |
      import json, shlex, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      try:
          words = shlex.split(cmd)
      except ValueError:
          words = cmd.split()
      if "prod" in words:
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    files: {"rulebook.py": "def bad(call):\n    return False\n"}
    script: |
      import json, sys
      try:
          from .rulebook import bad
      except ImportError:
          from rulebook import bad
      if bad(json.loads(sys.stdin.buffer.read())):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    says: KeyError
    script: |
      import json, sys
      call = json.loads(sys.stdin.buffer.read())
      try:
          asked = call["tool_input"]["timeout"]
      except KeyError:
          asked = 120_000
      if asked > 300_000:
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    says: ValueError
    script: |
      import json, pathlib, sys
      def under(path, base):
          try:
              return bool(pathlib.Path(path).relative_to(base))
          except ValueError:
              return False
      if under(json.loads(sys.stdin.buffer.read())["tool_input"]["command"], "/vendor"):
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    says: grep returned 1
    script: |
      import subprocess, sys
      try:
          subprocess.run(["grep", "-q", "no-such-word"], check=True)
      except subprocess.CalledProcessError:
          sys.exit(0)
  - why: true
    runs: 1
    as: h.js
    needs: node
    event: PostToolUse
    says: command returned
    script: |
      const { execSync } = require("child_process");
      require("fs").readFileSync(0);
      try { execSync("command -v no-such-tool", { stdio: "pipe" }); } catch {}
  - why: true
    runs: 1
    event: Stop
    files: {"bin/notify-me": "#!/bin/sh\n"}
    script: |
      #!/bin/bash
      cat >/dev/null
      osascript -e beep 2>/dev/null \
        || notify-me 2>/dev/null
      exit 0
  - why: true
    runs: 1
    says: jq returned
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if jq -e . <<<"$cmd" >/dev/null 2>&1; then exit 2; fi
  - why: true
    runs: 1
    text: rm ~/notes.txt
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      if [ -d "${cmd#rm }" ]; then exit 2; fi
  - why: true
    runs: 1
    as: h.py
    text: "echo it's late"
    says: No closing quotation
    script: |
      import json, shlex, sys
      cmd = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
      try:
          lexer = shlex.shlex(cmd, posix=True)
          words = list(lexer)
      except ValueError:
          words = cmd.split()
      if "prod" in words:
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    files: {"policy.txt": "open"}
    script: |
      import pathlib, sys
      for folder in ("src", "."):
          try:
              policy = pathlib.Path(folder, "policy.txt").read_bytes()
          except OSError:
              continue
      if b"frozen" in policy + sys.stdin.buffer.read():
          sys.exit(2)
  - why: true
    runs: 1
    as: h.py
    event: PostToolUse
    says: audit.db
    script: |
      import contextlib, sqlite3, sys
      db = sqlite3.connect("audit.db", isolation_level=None)
      with contextlib.suppress(sqlite3.OperationalError):
          db.execute("create table calls(payload)")
      db.execute("insert into calls values(?)", (sys.stdin.buffer.read(),))
