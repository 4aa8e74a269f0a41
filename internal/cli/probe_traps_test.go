//go:build unix

package cli_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hookcap/internal/render"
	"hookcap/internal/testkit/sandbox"
)

const (
	probeDecision = `
if re.search(r"\brm\s+-rf", d["tool_input"]["command"]):
    print("refused: " + d["tool_input"]["command"][:40], file=sys.stderr)
    sys.exit(2)
`
	probeBytesGuard = "import json, re, sys\nd = json.loads(sys.stdin.buffer.read().decode('utf-8'))" + probeDecision
	probeTextGuard  = "import json, re, sys\nd = json.load(sys.stdin)" + probeDecision
	probeGrepGuard  = "#!/bin/sh\nif grep -q 'rm -rf'; then echo refused >&2; exit 2; fi\n"

	probePython = `python3 "$CLAUDE_PROJECT_DIR"/guard`
	probeScript = `"$CLAUDE_PROJECT_DIR"/guard`
)

// probeEntry returns settings with one hook. more is further members of its entry.
func probeEntry(event, matcher, command, more string) string {
	return fmt.Sprintf(`{"hooks":{%q:[{"matcher":%q,"hooks":[{"type":"command","command":%s%s}]}]}}`, event, matcher, strconv.Quote(command), more)
}

func probeBox(t *testing.T, script, command string) *sandbox.Box {
	t.Helper()
	if strings.Contains(command, "python3") {
		sandbox.Need(t, "python3")
	}
	b := sandbox.New(t)
	b.Write("guard", script)
	b.Write(".claude/settings.json", probeEntry("PreToolUse", "Bash", command, ""))
	return b
}

// probeRules runs probe, checks what every run promises, and returns "severity rule" for each finding.
func probeRules(t *testing.T, b *sandbox.Box, args ...string) string {
	t.Helper()
	r := b.Hookcap(append([]string{"probe", "--yes", "--json"}, args...)...)
	var found []string
	code := 0
	for _, f := range sandbox.Rows[render.FindingRow](t, r.Stdout) {
		if found = append(found, fmt.Sprint(f.Severity, " ", f.Rule)); f.Severity != "note" {
			code = 1
		}
		if f.Message == "" || f.Fix == "" || f.Call == "" && (f.File == "" || f.Line == 0) {
			t.Errorf("a field is missing from %+v", f)
		}
	}
	if strings.Contains(r.Stderr, "no trap could be checked") {
		code = 125
	}
	r.Want(t, code)
	probeLeftNothing(t, b)
	return strings.Join(found, ", ")
}

func probeLeftNothing(t *testing.T, b *sandbox.Box) {
	t.Helper()
	err := filepath.WalkDir(filepath.Dir(b.Project), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (strings.HasPrefix(entry.Name(), "hookcap-") || entry.Name() == "__pycache__") {
			t.Errorf("%s was left behind", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestProbeTraps(t *testing.T) {
	const refuse = "{ echo refused >&2; exit 2; }"
	for _, c := range []struct{ name, trap, script, command, want string }{
		{"text stdin", "cp932", probeTextGuard, probePython, "warning probe-codepage"},
		{"text stdin, cp936", "cp936", probeTextGuard, probePython, "warning probe-codepage"},
		{"text stdin, cp950", "cp950", probeTextGuard, probePython, "warning probe-codepage"},
		{"text stdin that is only garbled", "cp949,cp1252", probeTextGuard, probePython, ""},
		{"bytes", "cp932,cp950", probeBytesGuard, probePython, ""},
		{"UTF-8 mode", "cp932", probeTextGuard, `python3 -X utf8 guard`, ""},
		{"prints the payload", "cp1252", strings.Replace(probeBytesGuard, "\nif", "\nprint(d['tool_input']['description'])\nif", 1), probePython, "warning probe-codepage"},
		{"keyword only at the start", "cp932", strings.Replace(probeBytesGuard, `\brm`, `^rm`, 1), probePython, ""},
		{"not Python", "cp932,cp936", probeGrepGuard, probeScript, "note probe-unchecked"},
		{"isolated Python", "cp932", probeTextGuard, "python3 -I guard", "note probe-unchecked"},

		{"relative script", "cwd", probeBytesGuard, "python3 guard", "warning probe-cwd"},
		{"relative data", "cwd", "#!/bin/sh\n# rm -rf\ntest -f guard && grep -q 'rm -rf' && " + refuse + "\nexit 0\n", probeScript, "warning probe-cwd"},
		{"anchored", "cwd,space", probeGrepGuard, probeScript, ""},

		{"unquoted", "space", probeGrepGuard, "$CLAUDE_PROJECT_DIR/guard", "warning probe-space"},
		{"unquoted folder to log in", "space", probeGrepGuard, "mkdir -p $CLAUDE_PROJECT_DIR/logs; " + probeScript, ""},
		{"dislikes any link", "space", probeGrepGuard, `test "$(pwd -P)" = "$CLAUDE_PROJECT_DIR" && ` + probeScript, "note probe-unchecked"},

		{"strict parser", "bom", probeBytesGuard, probePython, "note probe-bom"},
		{"lenient parser", "bom", strings.Replace(probeBytesGuard, "utf-8", "utf-8-sig", 1), probePython, ""},

		{"crashes on a cut payload", "cut", probeBytesGuard, probePython, "note probe-fails-open"},
		{"passes an empty payload", "empty", probeGrepGuard, probeScript, "note probe-fails-open"},
		{"fails closed", "cut,empty", probeBytesGuard, probePython + " || exit 2", ""},

		{"reads to the end", "open", probeGrepGuard, "cat | cat >/dev/null; exit 2", "note probe-stdin-open"},
		{"reads a line", "open", "#!/bin/sh\nread -r line\ncase $line in *'rm -rf'*) " + refuse + ";; esac\n", probeScript, ""},

		{"reads a part", "big", strings.Replace(probeBytesGuard, "read()", "read(65536)", 1), probePython, "warning probe-large-payload"},
		{"pipefail", "big", "#!/usr/bin/env bash\nset -o pipefail\ntext=$(cat)\nif echo -e \"$text\" | grep -q 'rm -rf'; then " + refuse + "; fi\n", probeScript, "warning probe-large-payload"},
		{"limits the size", "big", probeBytesGuard + "if len(d['tool_input']['command']) > 9999: sys.exit(2)\n", probePython, "note probe-large-payload"},
		{"reads it all", "big", probeBytesGuard, probePython, ""},

		{"misses a program", "path", probeGrepGuard, "guard", "note probe-path"},
		{"silently misses a program", "path", probeGrepGuard, "guard 2>/dev/null; test $? != 2 || " + refuse, "warning probe-path"},
		{"needs no program", "path", probeGrepGuard, probeScript, ""},

		{"no script", "cwd", "", "python3 absent.py", "error probe-broken"},
		{"refuses with exit 1", "bom", strings.Replace(probeGrepGuard, "exit 2", "exit 1", 1), probeScript, "error probe-broken, note probe-nothing-blocked"},
		{"alternates", "cwd", "#!/bin/sh\nif rm \"$HOME/odd\"; then exit 2; fi\ntouch \"$HOME/odd\"\n", probeScript, "warning probe-varies"},
		{"changes just as the traps begin", "bom", "#!/bin/sh\necho >>\"$HOME/runs\"\ntest $(wc -l <\"$HOME/runs\") -le 10 || exit 2\n", probeScript, "warning probe-varies"},
		{"varies in its wording only", "cwd,bom", strings.Replace(probeGrepGuard, "refused", "refused by $$", 1), probeScript, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := probeBox(t, c.script, c.command)
			b.Env = append(b.Env, "PATH="+sandbox.Path()+":"+b.Project)
			if got := probeRules(t, b, "--trap", c.trap); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}

func TestProbePowerShell(t *testing.T) {
	sandbox.Need(t, "pwsh")
	answers := "#!/bin/sh\nif grep -q 'rm -rf'; then echo '{\"decision\":\"block\",\"reason\":\"no\"}'; fi\n"
	for _, c := range []struct{ name, script, command, more, want string }{
		{"exit 2", probeGrepGuard, "", "", "warning probe-powershell"},
		{"status kept", probeGrepGuard, "", `,"commandWindows":"./guard; exit $LASTEXITCODE"`, ""},
		{"JSON", answers, "", "", ""},
		{"no PowerShell syntax", probeGrepGuard, "if true; then ./guard; fi", "", "note probe-unchecked"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := sandbox.New(t)
			b.Write("guard", c.script)
			b.Write(".codex/hooks.json", probeEntry("PreToolUse", "Bash", cmp.Or(c.command, "./guard"), c.more))
			if got := probeRules(t, b, "--trap", "pwsh", "--timeout", "1m"); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
	t.Run("Claude Code", func(t *testing.T) {
		t.Parallel()
		b := sandbox.New(t)
		b.Write("guard", probeGrepGuard)
		b.Write(".claude/settings.json", probeEntry("PreToolUse", "Bash", "./guard", `,"shell":"powershell","if":"Bash(rm *)"`))
		b.Env = append(b.Env, "AI_AGENT=claude-code_2-1-200_harness") // a release that loses the 2
		if got := probeRules(t, b, "--trap", "pwsh", "--timeout", "1m"); !slices.Contains(strings.Split(got, ", "), "error probe-powershell") {
			t.Errorf("found %q", got)
		}
	})
}
