//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

func TestBugReportRoundTrip(t *testing.T) {
	for name, c := range map[string]struct {
		command, finding string
		keep             []string
	}{
		"crash": {crashCommand, "error[codepage-escape]", nil},
		"miss":  {missCommand, "[codepage-escape]", []string{"--keep", "rm", "--keep", "rf"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reporter, maintainer := bugBox(t, "guard.py"), bugBox(t, "guard.py")
			reporter.Feed(bugPayload("cd payroll\n"+c.command), "wrap", "-c", "python3 guard.py")
			reporter.Hookcap("shrink", "--last", "1", "--codepage", "cp932", "-o", "small.log").Want(t, 0)
			export := []string{"export", "small.log", "-o", "report.log", "--verify", "--yes"}
			if c.keep != nil {
				reporter.Hookcap(export...).Want(t, 1, "does not give what the real one does", strings.Join(c.keep, " "))
			}
			reporter.Hookcap(append(export, c.keep...)...).Want(t, 0, "Verified", "Masked:", "tool_input.command", "Kept:", "tool_name")
			report := reporter.Read("report.log")
			for _, private := range []string{"hanako", "payroll", "guard", "RoundTrip"} {
				if strings.Contains(report, private) {
					t.Errorf("%q is in %s", private, report)
				}
			}

			maintainer.Write("report.log", strings.ReplaceAll(report, "\n", "\r\n"))
			if shown := maintainer.Hookcap("show", "report.log"); !strings.Contains(shown.Stdout, c.finding) {
				t.Errorf("no %s in %+v", c.finding, shown)
			}
			maintainer.Hookcap("replay", "report.log", "--", "python3", "guard.py").Want(t, 0, "1 same")
			underPage := []string{"replay", "report.log", "--codepage", "cp932", "--", "python3", "guard.py"}
			maintainer.Hookcap(underPage...).Want(t, 1, "1 different")
			installBugHook(t, maintainer, "guard_fixed.py")
			maintainer.Hookcap(underPage...).Want(t, 0, "1 same")
		})
	}
}

func TestExportSummaryReproduces(t *testing.T) {
	t.Parallel()
	reporter, maintainer := bugBox(t, "guard.py"), bugBox(t, "guard.py")
	reporter.Feed(bugPayload(crashCommand), "wrap", "-c", "PYTHONIOENCODING=cp932:surrogateescape python3 guard.py")
	reporter.Hookcap("export", "-o", "issue.md", "--codepage", "cp932").Want(t, 0)
	summary := reporter.Read("issue.md")
	command := regexp.MustCompile(`(?m)^hookcap (replay .*)$`).FindStringSubmatch(summary)
	if command == nil || !strings.Contains(summary, "error[codepage-escape]") || strings.Contains(summary, "hanako") || strings.Contains(summary, "全角") {
		t.Fatal(summary)
	}
	maintainer.Write("report.log", strings.Join(regexp.MustCompile(`(?m)^\{"v":.*\n`).FindAllString(summary, -1), ""))
	maintainer.Write("hook.py", maintainer.Read("guard.py"))
	maintainer.Hookcap(strings.Fields(command[1])...).Want(t, 1, "JSONDecodeError")
}

// Real shells and interpreters word these errors, and masking must leave each diagnosis as it is.
func TestExportKeepsFindings(t *testing.T) {
	t.Parallel()
	box := bugBox(t, "echo.py")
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

func TestExportSaysWhatToKeep(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Feed(bugPayload("ls"), "wrap", "-c", `printf 'QuotaError\nsecret\n' >&2; exit 1`)
	box.Hookcap("export", "-o", "report.log").Want(t, 1, `masking loses the error "QuotaError"`, "again with --keep QuotaError\n")
	box.Hookcap("export", "-o", "report.log", "--keep", "QuotaError", "--keep", "absent").Want(t, 0, "as you asked: QuotaError", "as a path: absent")
	if report := box.Read("report.log"); !strings.Contains(report, `QuotaError\nxxxxxx`) || !strings.Contains(report, `"redacted":true`) {
		t.Error(report)
	}
}

func TestExportFiles(t *testing.T) {
	t.Parallel()
	box, payload := sandbox.New(t), bugPayload("ls")
	box.Hookcap("export", "-o", "report.log").Want(t, 125, "no calls")
	box.Feed(payload, "wrap", "-c", "touch ran")
	path := box.Write("report.log", "old, and readable by all")
	box.Hookcap("export", "-o", "report.log", "--no-redact").Want(t, 0, "warning: nothing is masked")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || shrunkStdin(t, box, "report.log") != payload {
		t.Errorf("%v, %v, %s", info, err, box.Read("report.log"))
	}
	piped := box.Hookcap("export", "-o", "-").Want(t, 0, "Masked:")
	box.Feed(piped.Stdout, "list", "-").Want(t, 0, "PreToolUse")
	sandbox.Rows[struct{}](t, piped.Stdout)

	logs, _ := filepath.Glob(filepath.Join(box.Home, "hookcap", "*", "*", "log.bin"))
	if len(logs) != 1 {
		t.Fatalf("logs: %q", logs)
	}
	if err := os.Symlink("report.log", box.Project+"/link.log"); err != nil {
		t.Fatal(err)
	}
	before := box.Read("report.log") + box.Read(logs[0])
	for _, c := range []struct {
		want string
		args []string
	}{
		{"would be lost", []string{"report.log", "-o", "./report.log"}},
		{"would be lost", []string{"report.log", "-o", "link.log"}},
		{"would be lost", []string{"-o", logs[0]}},
		{"name the file", nil},
		{"there is no folder", []string{"-o", "absent/a.log"}},
		{"not a regular file", []string{"-o", ".claude"}},
		{"nothing was run", []string{"report.log", "-o", "a.log", "--verify"}},
		{"nothing was written", []string{"-o", "a.log", "--verify", "--", "./absent"}},
		{"add --verify", []string{"-o", "a.log", "--", "true"}},
		{"leave one out", []string{"-o", "a.log", "--no-redact", "--keep", "a"}},
	} {
		box.Hookcap(append([]string{"export"}, c.args...)...).Want(t, 125, c.want)
	}
	if _, err := os.Stat(box.Project + "/a.log"); err == nil || box.Read("report.log")+box.Read(logs[0]) != before {
		t.Error("a refused export has written something")
	}
}
