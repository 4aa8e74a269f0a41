//go:build unix

package cli_test

import (
	"testing"

	"hookcap/internal/testkit/sandbox"
)

// Real shells and interpreters word these errors, and masking must leave each diagnosis as it is.
func TestExportKeepsFindings(t *testing.T) {
	t.Parallel()
	sandbox.Need(t, "python3")
	box := sandbox.New(t)
	box.Write("guard.py", box.Read(sandbox.Repo(t, "testdata", "hooks", "echo.py")))
	box.Write("plain.sh", "exit 0\n")
	box.Write("crlf.sh", "#!/bin/sh\r\nexit 0\r\n")
	box.Write("my tools/check.sh", "#!/bin/sh\n")
	box.Write("utf8.txt", "設定あ）\n")
	box.Env = append(box.Env, "CLAUDE_PROJECT_DIR="+box.Project)
	hooks := []string{
		`C:\tools\check.exe`, `$CLAUDE_PROJECT_DIR/my tools/check.sh`, `python3 .claude/hooks/absent.py`, `bash absent.sh`, `absent --flag`, `./plain.sh`, `./crlf.sh`,
		`[[ -n x ]]; exit $?`, `cat <<< x`, `if (-not $x) { exit 2 }`, `echo "open`, `echo 'BLOCKED: no' >&2; exit 1`, `echo "$CLAUDE_TOOL_INPUT" | grep -q rm`, `kill -9 $$`,
		`echo Welcome; echo '{"decision":"block","reason":"no"}'`, `echo '{"decision":"block"}{"continue":false}'`, `echo '{"permission_decision":"deny"}'`,
		`echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'`, `echo '"{\"decision\":\"block\"}"'`, `echo '{"decision":"block","reason":"a "b" c"}'`,
		`echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"ls"}}}'`, `echo '{"decision":"block"}' >&2`,
		`printf '\377\376{\0}\0'`, `printf '{"systemMessage":"\225\134\216\246"}'`, `printf '\202\261\202\352' >&2; exit 2`,
		`PYTHONIOENCODING=cp932 python3 guard.py`, `PYTHONIOENCODING=cp1252 python3 guard.py`, `python3 -c 'import acme'`,
		`python3 -c 'import json,sys; json.load(sys.stdin)["toolInput"]'`, `python3 -c 'open("utf8.txt",encoding="cp932").read()'`,
		`PYTHONIOENCODING=cp932 python3 -c 'import sys; sys.stdin.read()'`,
	}
	for _, hook := range hooks {
		box.Feed(bugPayload("echo 表示あ）。 done"), "wrap", "-c", hook)
	}
	box.Hookcap("export", "-o", "report.log").Want(t, 0, "Wrote 31 calls", "findings are as before")
}
