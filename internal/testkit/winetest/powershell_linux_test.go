package winetest

import (
	"strings"
	"testing"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/history"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/trial"
)

// The emulation on Linux must read and write the bytes that pwsh.exe does.
func TestPowerShellEmulationEqualsTheReference(t *testing.T) {
	pwsh, linux, windows := sandbox.Need(t, "pwsh"), sandbox.New(t), windowsWith(t, 932)
	const (
		payload = `{"hook_event_name":"PreToolUse","a":"掃除（一時）\nrm","b":"あ","c":"）\"x🚀"}` + "\n"
		// It prints what it read as numbers, and then text of its own on both streams.
		report = `; [int[]][char[]]$text.Trim() -join ' '; '表🚀'; [Console]::Error.WriteLine('ソ'); exit 2`
		utf8   = `[Console]::InputEncoding = [Text.UTF8Encoding]::new($false); `
	)
	reading, writing, _ := strings.Cut(codepage.PowerShell.Fix(codepage.Input), "\nand before printing: ")
	windows.Write("input.ps1", utf8+`$text = "$input"`+report)
	windows.Write("set.ps1", utf8+`$text = [Console]::In.ReadToEnd()`+report)
	windows.Write("advised.ps1", "$text = "+reading+"\n"+writing+report)
	for _, args := range [][]string{
		{"-Command", `$text = [Console]::In.ReadToEnd()` + report},
		{"-Command", `$text = $input -join ''` + report},
		{"-Command", `pwsh -NoProfile -File input.ps1; exit $LASTEXITCODE`},
		{"-File", "set.ps1"},
		{"-File", "advised.ps1"},
	} {
		args = append([]string{"-NoProfile"}, args...)
		want := windows.Exec(payload, "pwsh", args...).Want(t, 2)
		job := trial.Job{Call: *history.FromPayload("", []byte(payload))}
		job.Target.Command = capture.Command{Args: append([]string{pwsh}, args...)}
		job.Target.Dir, job.Target.Env = windows.Project, linux.Env
		got, err := job.Run(t.Context(), trial.CodePage(codepage.CP932))
		if err != nil {
			t.Fatal(err)
		}
		plain := func(output string) string { return string(emulate.Normalize([]byte(output))) }
		if string(got.Stdout.Data) != plain(want.Stdout) || string(got.Stderr.Data) != plain(want.Stderr) || got.Result.ExitCode != 2 || !got.Faithful() {
			t.Errorf("%q\nWindows: %q %q\nLinux:   %q %q, %+v", args, want.Stdout, want.Stderr, got.Stdout.Data, got.Stderr.Data, got.Emulation)
		}
		if cured := strings.Contains(want.Stdout, "65289 92 110") && strings.Contains(want.Stdout, "表🚀"); cured != (args[2] == "advised.ps1") {
			t.Errorf("%q printed %q", args, want.Stdout)
		}
	}
}

// On a machine that has the page, it is the run under UTF-8 that must be emulated.
func TestPowerShellGuardOnWindows(t *testing.T) {
	windows := windowsWith(t, 932)
	windows.Write("guard.ps1", `if (($input | ConvertFrom-Json).tool_input.command -match '\brm\s+-rf') { exit 2 }`)
	const payload = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"# 掃除（一時）\nrm -rf build"}}`
	windows.Feed(payload, "wrap", "--", "pwsh", "-NoProfile", "-File", "guard.ps1").Want(t, 0)
	windows.Hookcap("doctor").Want(t, 1, "error[codepage-escape]", "OpenStandardInput")
	windows.Hookcap("replay", "--codepage", "932").Want(t, 1, "UTF-8:     exit 2, blocked", "cp932:     exit 0")

	// The last byte of あ takes the closing quote, and so must that of its masked form.
	const strict = `$ErrorActionPreference = 'Stop'; [Console]::In.ReadToEnd() | ConvertFrom-Json | Out-Null`
	windows.Write("strict.ps1", strict)
	windows.Feed(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"echo あ"}}`, "wrap", "--", "pwsh", "-NoProfile", "-File", "strict.ps1").Want(t, 1)
	windows.Hookcap("show").Want(t, 0, "error[codepage-escape]", "the quote is swallowed")
	windows.Hookcap("export", "--last", "1", "-o", "report.log").Want(t, 0)
	linux := sandbox.New(t)
	linux.Write("strict.ps1", strict)
	linux.Write("report.log", windows.Read("report.log"))
	linux.Hookcap("doctor", "report.log").Want(t, 1, "error[codepage-escape]", "the quote is swallowed")
	linux.Hookcap("replay", "report.log", "--", sandbox.Need(t, "pwsh"), "-NoProfile", "-File", "strict.ps1").Want(t, 0, "same", "replayed under cp932", "exit 1")
}
