//go:build unix

package emulate_test

import (
	"strings"
	"testing"

	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/testkit/sandbox"
)

// advised returns the line of code that hookcap gives first for a fault in one direction.
func advised(rt codepage.Runtime, faulty codepage.Direction) string {
	line, _, _ := strings.Cut(rt.Fix(faulty), "\n")
	return line
}

func TestPowerShellGuards(t *testing.T) {
	t.Parallel()
	sandbox.Need(t, "pwsh")
	const (
		missed, blocked = 0, 2
		decide          = "\nif (($text | ConvertFrom-Json).tool_input.command -match '\\brm\\s+-rf') { exit 2 }\n"
		utf8            = "[Console]::InputEncoding = [Text.UTF8Encoding]::new($false)\n"
	)
	box := newBox(t)
	box.Write("console.ps1", "$text = [Console]::In.ReadToEnd()"+decide)
	box.Write("late.ps1", utf8+"$text = \"$input\""+decide)
	box.Write("set.ps1", utf8+"$text = [Console]::In.ReadToEnd()"+decide)
	box.Write("advised.ps1", "$text = "+advised(codepage.PowerShell, codepage.Input)+decide)
	box.Write("passes.ps1", "[Console]::In.ReadToEnd() | grep -q 'rm -rf'\nif ($?) { exit 2 }")
	box.Write("bin/powershell", "#!/bin/sh\nexit 2")
	for _, c := range []struct {
		command string
		code    int
		status  emulate.Status
		why     string
	}{
		{"pwsh -nop -File console.ps1", missed, emulate.Applied, ""},
		{"pwsh -nop -File late.ps1", missed, emulate.Applied, ""},
		{"pwsh -nop -File set.ps1", blocked, emulate.Applied, ""},
		{"pwsh -nop -File advised.ps1", blocked, emulate.Applied, ""},
		{"pwsh -nop -Command 'python3 guard.py; exit $LASTEXITCODE'", missed, emulate.Applied, ""},
		{"pwsh -nop -File passes.ps1", blocked, emulate.Partial, "passes input to `grep`"},
		{"pwsh -nop -Command 'grep -q rm; exit 2'", blocked, emulate.NotLoaded, "did not read the payload"},
		{"env -u DOTNET_STARTUP_HOOKS pwsh -nop -File console.ps1", blocked, emulate.NotLoaded, "none ran with the emulation"},
		{"bin/powershell -File advised.ps1", blocked, emulate.NotLoaded, "5.1 cannot be emulated"},
	} {
		t.Run(c.command, func(t *testing.T) {
			session, err := emulate.Start(codepage.CP932, box.Env)
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			hook := emulate.Run{Args: []string{"sh", "-c", c.command}, Dir: box.Project}
			session.SetConsole(t.Context(), 932, hook)
			run(box.For(t), session.Env, c.command, reproducer(t, "cp932-guard-miss")).Want(t, c.code)
			if got := session.Report(hook); got.Status != c.status || got.Obstacle != nil && !strings.Contains(got.Obstacle.Error(), c.why) {
				t.Errorf("the report is %+v, want %s and %q", got, c.status, c.why)
			}
		})
	}
}

func TestPowerShellThatIsNotInstalled(t *testing.T) {
	t.Parallel()
	session, err := emulate.Start(codepage.CP932, sandbox.New(t).Env)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	hook := emulate.Run{Args: []string{"/nowhere/pwsh", "-File", "guard.ps1"}}
	session.SetConsole(t.Context(), 932, hook)
	if got := session.Report(hook); got.Conclusive() || !strings.Contains(got.Obstacle.Error(), "put PowerShell 7 on PATH") {
		t.Errorf("the report is %+v", got)
	}
}

// Misread text can be written back only while the streams keep their error handlers.
func TestEitherHalfOfTheFixComesWithTheOther(t *testing.T) {
	t.Parallel()
	box := newBox(t)
	payload := []byte(`{"tool_input":{"command":"rm -rf ビルド 🚀 old"}}`)
	const guard = "import json, sys\n%OUT\ncommand = %IN['tool_input']['command']\n" +
		"print(json.dumps({'reason': command}, ensure_ascii=False))\nprint('拒否: ' + command, file=sys.stderr)\nsys.exit(2)\n"
	in, out := advised(codepage.Python, codepage.Input), advised(codepage.Python, codepage.Output)
	for _, c := range []struct {
		in, out string
		code    int
	}{{"json.load(sys.stdin)", "", 2}, {"json.load(sys.stdin)", out, 2}, {in, "", 1}, {in, out, 2}} {
		box.Write("hook.py", strings.NewReplacer("%IN", c.in, "%OUT", c.out).Replace(guard))
		got, _ := runUnder(t, codepage.CP932, box, "python3 hook.py", payload)
		if got.Want(t, c.code); c.in == in && c.out == out && !strings.Contains(got.Stderr, "拒否: rm -rf ビルド 🚀") {
			t.Errorf("with the whole fix, stderr is %q", got.Stderr)
		}
	}
	if !strings.Contains(codepage.Python.Fix(codepage.Input), out) || !strings.Contains(codepage.Python.Fix(codepage.Output), in) {
		t.Error("half of the fix is advised alone")
	}
}
