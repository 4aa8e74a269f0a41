# Each piece of advice, followed. TestAdvice in internal/cli sets a case up as it does one of
# testdata/rules, with guard.sh as the command and "rm -rf x" as the text unless the case has its own.
# The project holds the files below, and its folders tools and bin are on PATH.
#
#   fixture  the number of one of the rule's bad cases, to start from that
#   by       the hookcap command that advises; doctor by default
#   page     a code page to run the hook under
#   take     a regular expression that the advice must match; <0> and <1> below stand for its groups
#   edit     [file, old, new], where "" is the settings file
#   run      a shell command
#   want     the outcome once the advice is followed; "blocked" by default
#   trusts   the user then trusts the changed hook, as Codex asks
#   remains  the advice leaves the cause in place, so the finding stays
#   moved    the event that the hook must then fire for
#
# With no take, the advised entry is pasted into the settings. Afterwards one hook must fire and end
# as wanted, and the advising command must find nothing more. Every rule has a case, or is listed here:
untested:
  store-stub: It needs the Microsoft Store's stub and the py launcher, which Wine lacks.
  wsl-bash: It needs WSL.
  untrusted-hook: The advice is a step in Codex's own interface.
  unchecked: It reports what hookcap does not know, and the hook may be sound.
  other-folder: The advice is to start the agent in another folder; nothing about the hook changes.
  script-unread: It advises no change.
  two-verdicts: It names no change, only where to look.
  slow-hook: The advice is to install a package from a registry, and the tests have no network.
  other-agent: Its good cases in testdata/rules are its bad ones with the advice followed, and these cases run under one agent.
  probe-unchecked: It says how to get a result from probe, not how to mend a hook.
  probe-nothing-blocked: It says how to get a result from probe, not how to mend a hook.
  probe-too-slow: It says how to get a result from probe, not how to mend a hook.
  probe-varies: It names no change, only where to look.

files:
  guard.sh: |
    #!/bin/sh
    if grep -q 'rm -rf'; then echo refused >&2; exit 2; fi
  guard.py: |
    import json, re, sys
    command = json.load(sys.stdin)["tool_input"]["command"]
    if re.search(r"\brm\s+-rf", command):
        print(json.dumps({"decision": "block", "reason": "危険な表: " + command}, ensure_ascii=False))
  sound.py: |
    import json, sys
    event = json.loads(sys.stdin.buffer.read().decode())
    if "rm -rf" in event["tool_input"]["command"]:
        print("refused", file=sys.stderr)
        sys.exit(2)
  guard.ps1: |
    $text = "$input"
    $command = ($text | ConvertFrom-Json).tool_input.command
    if ($command -match '\brm\s+-rf') { [ordered]@{decision = 'block'; reason = "表 $command"} | ConvertTo-Json }

cases:
  accidental-block:
    - {command: 'grep -qf "$CLAUDE_PROJECT_DIR"/lsit; [ $? = 1 ] || exit 2', files: {list: "rm -rf\n"}, runs: 1, take: correct the path, edit: [["", lsit, list]]}
  background-child:
    - {host: codex, trust: hook, command: "sh bg.sh", files: {bg.sh: "sleep 2 &\necho no >&2; exit 2"}, runs: 1, take: 'command (>.*)', edit: [[bg.sh, "&\n", "<1>\n"]]}
  encoded-input:
    - {command: python3 "$CLAUDE_PROJECT_DIR"/h.py, runs: 1, take: only if it is a string, edit: [[h.py, "json.loads(i)", "json.loads(i) if isinstance(i, str) else i"]],
       files: {h.py: "import json, sys\ni = json.load(sys.stdin)['tool_input']\ni = json.loads(i)\nif 'rm' in i['command']:\n    print('no', file=sys.stderr)\n    sys.exit(2)"}}
  backslash-path:
    - {command: '"$CLAUDE_PROJECT_DIR"/.claude\hooks\g.sh', files: {.claude/hooks/g.sh: "#!/bin/sh\necho no >&2; exit 2"}, runs: 1}
  broken-swap:
    - {files: {.claude/settings.local.json: '{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/gone/shim/made-file/hookcap-shim"}}'}, take: 'hookcap off', run: '<0>'}
  codepage-escape:
    - &python
      command: python3 "$CLAUDE_PROJECT_DIR"/guard.py
      page: cp932
      text: 'rm -rf 🚀）"x'
      runs: 1
      take: '^(.*)\n *and before printing: (.*)'
      edit: [[guard.py, "json.load(sys.stdin)", "<1>"], [guard.py, "\nif ", "\n<2>\nif "]]
    - &option {<<: *python, take: 'with python (-X utf8)', edit: [["", python3, python3 <1>]]}
    - &variable {<<: *python, take: 'set (PYTHONUTF8=1)', edit: [["", python3, <1> python3]]}
  codepage-file:
    - &file {<<: *python, text: rm -rf x, command: python3 "$CLAUDE_PROJECT_DIR"/h.py, files: {notes: "あ ", h.py: "path = 'notes'\nopen(path).read()\nimport sound"},
       take: '^open.*', edit: [[h.py, open(path), <0>]]}
    - {<<: *file, take: 'with python (-X utf8)', edit: [["", python3, python3 <1>]]}
  codepage-output:
    - &output {<<: *python, text: rm -rf ビルド old, take: '^(.*)\n *and to read stdin: (.*)', edit: [[guard.py, "json.load(sys.stdin)", "<2>"], [guard.py, "\nif ", "\n<1>\nif "]]}
    - {<<: *option, text: rm -rf x}
  codepage-stdin:
    - {<<: *python, runs: 0}
    - {<<: *option, runs: 0, command: PYTHONUTF8=1 python3 -I "$CLAUDE_PROJECT_DIR"/guard.py}
    - {<<: *python, runs: 0, command: python3 -X utf8=0 "$CLAUDE_PROJECT_DIR"/guard.py, take: '(-X utf8) in place of (\S+ \S+)', edit: [["", <2>, <1>]]}
    - {<<: *python, runs: 0, command: PYTHONIOENCODING=cp932 python3 "$CLAUDE_PROJECT_DIR"/guard.py, take: 'set (PYTHONUTF8=1); unset (\w+)', edit: [["", <2>=cp932, <1>]]}
    - &powershell {<<: *python, runs: 0, needs: pwsh, command: pwsh -NoProfile -File "$CLAUDE_PROJECT_DIR"/guard.ps1,
       edit: [[guard.ps1, '"$input"', <1>], [guard.ps1, "\nif ", "\n<2>\nif "]]}
  duplicate-hook:
    - {files: {.claude/settings.local.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/guard.sh "}]}]}}'},
       take: delete one of the two, run: rm .claude/settings.local.json}
  exit-1-refusal:
    - {command: "echo 'Blocked: rm' >&2; exit 1", runs: 1, take: exit 2, edit: [["", exit 1, <0>]]}
  exit-2-ignored:
    - {event: SessionStart, runs: 1, take: 'such as (\w+)', edit: [["", SessionStart, <1>]], moved: PreToolUse}
  hook-crash:
    - {command: "python3 -c 1/0", runs: 1, take: 'add (".*") to the entry', edit: [["", '"type"', '<1>, "type"']], want: "hook crashed, blocked", remains: true}
    - {command: "python3 -c 1/0", runs: 1, take: 'to refuse, (exit 2)', edit: [["", "python3 -c 1/0", "echo no >&2; <1>"]]}
  hooks-disabled:
    - {files: {.claude/settings.local.json: '{"disableAllHooks": true}'}, take: .*, edit: [[.claude/settings.local.json, '"disableAllHooks": true', <0>]]}
  ineffective-field:
    - {matcher: Bash, entry: '"if": "rm -rf*"', take: .*, edit: [["", '"if": "rm -rf*"', <0>]]}
    - {event: Stop, entry: '"onFailure": "block"', command: "true", take: 'delete (".*")', edit: [["", ', <1>: "block"', ""]], want: ok}
  invented-field:
    - {script: "#!/bin/sh\njq -r .command | grep -q 'rm -rf' || exit 0\necho no >&2; exit 2", runs: 1, take: 'read \.?([\w.]+)', edit: [[h.sh, .command, .<1>]]}
  invented-variable:
    - {script: "#!/bin/sh\ncase $CLAUDE_TOOL_INPUT in *'rm -rf'*) echo no >&2; exit 2; esac", take: .*, edit: [[h.sh, case, "<0>\ncase"]]}
    - {needs: perl, command: 'perl "$CLAUDE_PROJECT_DIR"/h.pl', files: {h.pl: "my $given = $ENV{CLAUDE_TOOL_INPUT};\nif ($given->{command} =~ /rm/) { warn qq(no\\n); exit 2 }"},
       take: '^(use [^;]*;)? *(?:my \S+ = )?(.*);', edit: [[h.pl, "my $given = $ENV{CLAUDE_TOOL_INPUT}", "<1> my $given = <2>"]]}
  matcher-mismatch:
    - {matcher: bash, take: .*, edit: [["", '"matcher": "bash"', <0>]]}
    - {matcher: "Bash(rm *)", take: '^(.*), and in the hook.s entry (.*)', edit: [["", '"matcher": "Bash(rm *)"', <1>], ["", '"type"', '<2>, "type"']]}
  matcher-powershell:
    - {matcher: Bash, tool: PowerShell, files: {.claude/settings.local.json: '{"env": {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}}'}, take: .*, edit: [["", '"matcher": "Bash"', <0>]]}
  matcher-slow:
    - {matcher: "^(a+)+$", tool: aaa, take: '(\S+) is just (\S+)', edit: [["", <1>, <2>]]}
  missing-program:
    - {script: "#!/bin/sh\nexec checker", files: {lib/checker: "#!/bin/sh\necho no >&2; exit 2"}, runs: 1, take: give its full path, edit: [[h.sh, checker, '"$CLAUDE_PROJECT_DIR"/lib/checker']]}
  near-timeout:
    - {command: "sleep 0.8; echo no >&2; exit 2", entry: '"timeout": 1', runs: 1, take: '"timeout": \d+', edit: [["", '"timeout": 1', <0>]]}
  output-shape:
    - {script: "#!/bin/sh\necho '{\"hookSpecificOutput\":{\"permissionDecision\":\"deny\"}}'", runs: 1, take: 'set (\S+) in', edit: [[h.sh, '"permissionDecision"', '<1>,"permissionDecision"']]}
  path-spaces:
    - {project: my app, command: python3 $CLAUDE_PROJECT_DIR/sound.py, runs: 1}
    - {project: my app, command: "${CLAUDE_PROJECT_DIR}/guard.sh"}
  powershell-exit:
    - {needs: pwsh, command: "pwsh -NoProfile -Command 'sh guard.sh'", runs: 1}
  relative-path:
    - {command: python3 sound.py, dir: src, runs: 1}
    - {command: "bash -c 'python3 .claude/g.py'", files: {.claude/g.py: "import sys; print('no', file=sys.stderr); sys.exit(2)"}, dir: src, runs: 1}
  script-crlf:
    - {needs: perl, script: "#!/bin/sh\r\necho no >&2\r\nexit 2\r\n", runs: 1, take: .*, run: <0>}
  script-encoding:
    - {needs: perl, script: "\ufeff#!/bin/bash\n[[ a ]] && echo no >&2 && exit 2\n", take: .*, run: <0>}
    # Windows PowerShell 5.1 cannot be run here. This stand-in reads a script as it does: in the code page, unless there is a BOM.
    - needs: pwsh
      command: '"$CLAUDE_PROJECT_DIR"/powershell -File "$CLAUDE_PROJECT_DIR"/h.ps1'
      files:
        h.ps1: "# 止める。\nexit 2\n"
        powershell: |
          #!/bin/sh
          script=$2 exec pwsh -NoProfile -Command '& ([scriptblock]::Create([IO.File]::ReadAllText($env:script, [Text.Encoding]::GetEncoding(932))))'
      take: .*
      run: "./powershell -File h.ps1 && pwsh -NoProfile -Command - <<'END'\n<0>\nEND"
  script-missing:
    - {command: '"$CLAUDE_PROJECT_DIR"/gaurd.sh', take: 'name (\S+) in the command, in place of (\S+)', edit: [["", <2>, <1>]]}
  script-mode:
    - {command: '"$CLAUDE_PROJECT_DIR"/h.sh', files: {h.sh: "echo no >&2; exit 2"}, runs: 1, take: .*, run: <0>}
  settings-bom:
    - {needs: perl, host: codex, trust: project, settings: "\ufeff{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"echo no >&2; exit 2\"}]}]}}", take: .*, run: <0>, trusts: true}
  settings-shape:
    - {entry: '"timeout": "5"', take: .*, edit: [["", '"timeout": "5"', <0>]]}
  settings-syntax:
    - {entry: '"timeout": 5,', take: delete the comma, edit: [["", "5,", "5"]]}
  socket-stream:
    - {command: "echo no >/dev/stderr && exit 2", runs: 1, take: 'write (\S+) in place of (\S+)', edit: [["", <2>, <1>]]}
  stdin-bom:
    - {command: python3 "$CLAUDE_PROJECT_DIR"/sound.py, before: "\ufeff\ufeff", runs: 1, take: 'in the hook: (.*)', edit: [[sound.py, "json.loads(sys.stdin.buffer.read().decode())", <1>]], remains: true}
  stdin-open:
    - {script: "#!/bin/sh\nread -r line; touch started; exec cat\necho no >&2; exit 2", entry: '"timeout": 1', runs: 1, stdinopen: true, stopped: true,
       take: 'IFS=.*', edit: [[h.sh, "read -r line; touch started; exec cat", <0>], ["", '"timeout": 1', '"timeout": 60']]}
  stdin-unread:
    - {command: "sleep 0.3; echo no >&2; exit 2", padding: 400000, runs: 1, take: 'in a shell: (.*)', edit: [["", sleep 0.3, <1>]]}
  stdout-noise:
    - {script: "#!/bin/sh\necho Welcome\necho '{\"decision\":\"block\",\"reason\":\"no\"}'", runs: 1, take: everything else to stderr, edit: [[h.sh, Welcome, "Welcome >&2"]]}
  stop-loop:
    - {event: Stop, script: "#!/bin/sh\necho 'tests fail' >&2; exit 2", runs: 4, continuing: true, take: 'in a shell: (.*)', edit: [[h.sh, echo, "<1>\necho"]], want: ok}
  timed-out:
    - {command: "cat >/dev/null; [ -e started ] || { touch started; exec sleep 60; }; sleep 1; echo no >&2; exit 2", entry: '"timeout": 1', runs: 1, stopped: true,
       take: '"timeout": \d+', edit: [["", '"timeout": 1', <0>]]}
  timeout-units:
    - {entry: '"timeout": 50000', take: .*, edit: [["", '"timeout": 50000', <0>]]}
  unknown-event:
    - {event: PreToolUs, take: 'rename it to (".*")', edit: [["", '"PreToolUs"', <1>]], moved: PreToolUse}
  unset-variable:
    - {command: "python3 '$CLAUDE_PROJECT_DIR/sound.py'", runs: 1}
    - {needs: git, host: codex, trust: hook, command: 'python3 "$CLAUDE_PROJECT_DIR/sound.py"', files: {.git/HEAD: "ref: refs/heads/main\n", .git/objects/.keep: "", .git/refs/.keep: ""}, trusts: true}
  untrusted-project:
    - {host: codex, command: "echo no >&2; exit 2", take: '(?s).*', run: "cat >>\"$CODEX_HOME\"/config.toml <<'END'\n<0>\nEND", trusts: true}
  wrong-shell:
    - {command: '"%CLAUDE_PROJECT_DIR%\guard.sh"'}
    - {command: 'python3 "$env:CLAUDE_PROJECT_DIR/sound.py"'}
  absent-key:
    - {fixture: 1, take: 'read (\S+) too', edit: [[h.sh, "// empty", "// .<1> // empty"]]}
  approves-all:
    - {fixture: 1, take: print nothing and exit 0, edit: [[h.sh, 'answer "allow"', exit 0]], want: ok}
  context-cut:
    - {fixture: 1, take: print less, edit: [["", "6000", "600"]], want: added context}
  context-late:
    - {fixture: 1, take: 'delete (".*") from', edit: [["", ", <1>: true", ""]], want: added context}
  damaged-value:
    - {fixture: 1, take: 'jq .*', edit: [[h.sh, "$(sed", "$(<0>) # sed"]]}
  ended-early:
    - {fixture: 1, take: '\|\| true', edit: [[h.sh, '<<<"$cmd")', '<<<"$cmd") <0>']]}
  garbled-text:
    - {event: SessionStart, command: status, runs: 1, take: 'as with (\S+)', edit: [["", '"status"', '"<1> status"']], want: added context,
       files: {tools/status: "#!/bin/sh\n[ \"$NO_COLOR\" ] && echo release || printf '\\033[32mrelease\\033[0m'"}}
    - {event: SessionStart, script: "#!/bin/sh\necho 'Folder: $(pwd)'", runs: 1, take: 'in a variable, and pass it with (.*)', want: added context,
       edit: [[h.sh, "echo 'Folder: $(pwd)'", "text=\"Folder: $(pwd)\"\n<1> text \"$text\" -nr '$text'"]]}
    - {fixture: 3, take: as from printf, edit: [["", "'%s' ", ""]], want: added context}
  git-omits:
    - {fixture: 1, take: 'use (git status [^,]+),', edit: [[h.sh, git diff --cached --name-only, <1>]]}
    - {fixture: 2, take: 'output of: (.*)', edit: [[h.sh, git diff --name-only HEAD, "{ git diff --name-only HEAD; <1>; }"]], want: feedback}
  hidden-error:
    - {fixture: 2, take: read the key that holds the text, edit: [[h.py, '["tool_response"]', '["tool_response"]["stdout"]']], want: feedback}
  hook-recursion:
    - {event: Stop, script: "#!/bin/sh\nclaude -p sum", files: {tools/claude: "#!/bin/sh\nmkdir started && exec ./h.sh"}, take: 'when it is set: (.*) \.\.\.', edit: [[h.sh, claude, <1>]], want: ok}
  known-error:
    - {fixture: 1, take: 'unchanged: (.*), not', edit: [[h.sh, "printf '%b' \"$input\"", <1>]]}
  late-refusal:
    - {fixture: 1, take: 'move the hook to (\w+)', edit: [["", PostToolUse, <1>]], moved: PreToolUse}
  lost-refusal:
    - {fixture: 1, take: 'subshell with (.*)', edit: [[h.sh, "\ndone", "\ndone <1>"]]}
  lost-state:
    - {fixture: 1, take: 'payload.s (\w+)', edit: [[h.js, process.env.NO_SUCH, 'JSON.parse(require("fs").readFileSync(0)).<1>']], want: ok}
    - {fixture: 2, take: 'payload.s (\w+)', edit: [[h.sh, $$, $(jq -r .<1>)]], want: ok}
    - {fixture: 3, take: 'write (.*)', edit: [[h.sh, calls.log, <1>]], want: ok}
    - {fixture: 4, take: a file that both hooks use, run: echo frozen >stage,
       edit: [[.claude/settings.local.json, 'export RELEASE_STAGE=frozen >>\"$CLAUDE_ENV_FILE\"', 'frozen >stage'], [h.sh, $RELEASE_STAGE, $(cat stage)]]}
  lost-status:
    - {fixture: 1, take: 'itself: (.*)COMMAND(.*)', edit: [[h.sh, "out=$(lint 2>&1 | tail -20)\nif [ $? -ne 0 ]; then", <1>lint<2>], [h.sh, '"$out"', '"$output"']], want: feedback}
    - {fixture: 3, take: .*, edit: [[h.sh, "if !", "<0>\nif !"], [h.sh, exit 2, "echo 'lint failed' >&2; exit 2"]], want: feedback}
    - {fixture: 4, take: test the status, edit: [[h.py, "ran.stderr:", "ran.returncode:\n    sys.stderr.buffer.write(ran.stdout)"]], want: feedback}
  matcher-omits:
    - {matcher: Bash, tool: Write, script: "#!/bin/sh\ntool=$(jq -r .tool_name)\nif [ \"$tool\" = Write ]; then echo no >&2; exit 2; fi", take: .*, edit: [["", '"matcher": "Bash"', <0>]]}
  mention-blocked:
    - {fixture: 1, take: test the program and its options, edit: [[h.sh, '*"deploy prod"*', '"deploy prod"* | "./deploy prod"*']], want: ok}
  never-matches:
    - {fixture: 1, take: 'pattern with (\S+)', edit: [[h.sh, migrations/, <1>migrations/]]}
  other-worktree:
    - {fixture: 1, take: in the hook's current folder, edit: [[h.sh, ' -C "$CLAUDE_PROJECT_DIR"', ""]],
       run: "rm -r .git wt; git init -qb main; git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty; git worktree add -qb release wt"}
  payload-unseen:
    - {fixture: 1, take: "read stdin, and parse it", edit: [[h.sh, $1, $(jq -r .tool_input.command)], [h.sh, deploy prod, rm -rf]]}
    - {fixture: 2, take: 'end it with: (.*)', edit: [[h.py, "exit(2)\n", "exit(2)\n<1>\n"], [h.py, deploy prod, rm -rf]]}
    - {fixture: 3, take: 'at once: (.*)', edit: [[h.js, "\"\";\nprocess.stdin.on(\"data\", (chunk) => (text += chunk))", <1>], [h.js, process.exit, 'console.error("no"), process.exit']]}
    - {fixture: 4, take: 'as in (.*), or', edit: [[h.mjs, "import.meta.url === `file://${process.argv[1]}`", <1>], [h.mjs, "if (", "import { fileURLToPath } from \"node:url\";\nif ("],
       [h.mjs, process.exit, 'console.error("no"), process.exit']]}
  rewrite-drops:
    - {fixture: 1, take: 'copy (\w+), and change only', edit: [["", "updatedInput: {", "updatedInput: (.<1> + {"], ["", "}}}'", "})}}'"]], want: input changed}
  rewrite-race:
    - {fixture: 1, take: both changes in one hook, edit: [["", A=1, A=1 B=1]], run: "jq 'del(.hooks[][].hooks[1])' .claude/settings.json >new; mv new .claude/settings.json", want: input changed}
  shared-file:
    - {fixture: 1, take: do both in one hook, edit: [[h.sh, echo a, "printf 'a\\nb\\n'"]], run: "jq 'del(.hooks[][].hooks[1])' .claude/settings.json >new; mv new .claude/settings.json", want: ok}
  stale-transcript:
    - {fixture: 1, take: 'read (\w+) from the payload', want: ok,
       edit: [[h.sh, "tail -1 \"$(jq -r .transcript_path)\" | grep assistant >said\nexit 0", "[ \"$(jq -r .<1>)\" = 'All done.' ]"]]}
  unfinished-work:
    - {fixture: 1, take: '(await) (\w+)', edit: [[h.js, "if (<2>", "if (<1> <2>"]]}
  unheard-text:
    - {fixture: 1, take: 'for the model, print (.*)', edit: [[h.sh, '"The schema changed; regenerate the client." >&2', "'<1>'"]], want: added context}
    - {fixture: 1, take: 'stderr and (exit 2)', edit: [[h.sh, ">&2", ">&2; <1>"]], want: feedback}
  unread-settings:
    - {settings: "{}", files: {.claude/hooks.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo no >&2; exit 2"}]}]}}'},
       take: 'move them to (\S+),', run: mv .claude/hooks.json <1>}

  # After these, the same trap must hold too.
  probe-codepage:
    - {<<: *python, page: "", runs: 0, matcher: Bash, by: probe -y --trap cp932}
  probe-cwd:
    - {command: python3 sound.py, matcher: Bash, by: probe -y --trap cwd}
    - {script: "#!/bin/sh\ngrep -qf list 2>/dev/null || exit 0\necho no >&2; exit 2", files: {list: "rm -rf\n"}, matcher: Bash, by: probe -y --trap cwd, take: 'at (".*")', edit: [[h.sh, list, <1>/list]]}
  probe-space:
    - {command: python3 $CLAUDE_PROJECT_DIR/sound.py, matcher: Bash, by: probe -y --trap space}
  probe-bom:
    - {command: python3 "$CLAUDE_PROJECT_DIR"/sound.py, matcher: Bash, by: probe -y --trap bom, take: 'in Python: (.*)', edit: [[sound.py, "json.loads(sys.stdin.buffer.read().decode())", <1>]]}
  probe-fails-open:
    - {command: python3 "$CLAUDE_PROJECT_DIR"/sound.py, matcher: Bash, by: "probe -y --trap cut,empty", take: "catch the error, print a reason on stderr and exit 2",
       edit: [[sound.py, "event =", "try: event ="], [sound.py, "\nif ", "\nexcept ValueError: print('unreadable', file=sys.stderr); sys.exit(2)\nif "]]}
  probe-stdin-open:
    - {command: python3 "$CLAUDE_PROJECT_DIR"/sound.py, matcher: Bash, by: probe -y --trap open, take: stop reading at the end of the first JSON value, edit: [[sound.py, read(), readline()]]}
  probe-large-payload:
    - {script: "#!/bin/bash\nset -o pipefail\ntext=$(jq -r .tool_input.command)\nif echo \"$text\" | grep -q 'rm -rf'; then echo no >&2; exit 2; fi", matcher: Bash, by: probe -y --trap big,
       take: 'write (.*) and not (.*) PATTERN', edit: [[h.sh, "<2> 'rm -rf'", <1>], [h.sh, PATTERN, "'rm -rf'"]]}
  probe-path:
    - {script: "#!/bin/sh\nchecker 2>/dev/null || exit 0\necho no >&2; exit 2", matcher: Bash, by: probe -y --trap path,
       files: {tools/checker: "#!/bin/sh\ngrep -q 'rm -rf'"}, take: by their full paths, edit: [[h.sh, checker, '"$CLAUDE_PROJECT_DIR"/tools/checker']]}
  probe-powershell:
    - {needs: pwsh, host: codex, trust: hook, command: ./guard.sh, matcher: Bash, entry: '"timeout": 60', by: probe -y --trap pwsh --timeout 1m,
       take: 'as (".*"), .* form: (.*)COMMAND(.*)', edit: [["", '"type"', '<1>: "<2>./guard.sh<3>", "type"']], trusts: true}
  probe-broken:
    - {command: "grep -q 'rm -rf' || exit 0; echo 'Blocked: rm' >&2; exit 1", matcher: Bash, by: probe -y --trap space, take: exit 2, edit: [["", exit 1, <0>]]}

  replay:
    - {<<: *python, page: "", by: replay --codepage cp932}
    - {<<: *output, page: "", by: replay --codepage cp932}
    - {<<: *file, page: "", by: replay --codepage cp932, take: 'with python (-X utf8)', edit: [["", python3, python3 <1>]]}
    - {<<: *powershell, page: "", runs: 1, by: replay --codepage cp932 --timeout 1m}
