package trial_test

import (
	"testing"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/trial"
)

func TestOutcomeNamesTheError(t *testing.T) {
	for stderr, want := range map[string][2]string{
		"Traceback:\r\njson.decoder.JSONDecodeError: Invalid \\escape: line 1\r\n": {"JSONDecodeError", `Invalid \escape: line`},
		"ValueError: first\n\nKeyError: 'command'\n":                               {"KeyError", "'command'"},
		"AssertionError\r\n":                   {"AssertionError", ""},
		"Error [ERR_REQUIRE_ESM]: no\n":        {"Error", "[ERR_REQUIRE_ESM]: no"},
		"sh: 1: jq: not found\n":               {"not found", ""},
		"FalconError happens for a customer\n": {"", ""},
	} {
		c := &capture.Call{Stderr: capture.Stream{Data: []byte(stderr)}, Result: capture.Result{Status: capture.Exited, ExitCode: 1}}
		if s := trial.Read(diagnose.Analyze(c)).Error; [2]string{s.Type, s.Detail} != want {
			t.Errorf("%q gave %q and %q, want %q", stderr, s.Type, s.Detail, want)
		}
	}
}

// Nothing runs here. A stranger's call is only read, and planned.
func FuzzForeignCall(f *testing.F) {
	f.Add(`py -3 "C:\w\shop\guard.py" | jq.exe .`, `C:\w\shop`, `C:\Git\bash.exe`, "KeyError: 'a'\n", uint8(0))
	f.Add("", "/home/xxx/xxxx", "pwsh", "sh: 1: not found", uint8(3))
	dir := f.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "HOOKCAP_MANAGED_DIR", agents.Default().Facts().HomeVar} {
		f.Setenv(name, dir)
	}
	f.Fuzz(func(t *testing.T, text, folder, program, stderr string, flags uint8) {
		c := &capture.Call{
			Host: agents.Default().Facts().Name, Redacted: flags&1 != 0, Command: capture.Command{Text: text, Args: []string{program, "-c", text}},
			Context: capture.Context{OS: []string{"windows", "linux"}[flags>>1&1], Dir: folder + "/" + program, Project: folder},
			Stderr:  capture.Stream{Data: []byte(stderr), Size: int64(len(stderr))}, Result: capture.Result{Status: capture.Exited, ExitCode: 1},
		}
		planner, call := &trial.Planner{Project: home.Project{Root: dir, Dir: dir}}, diagnose.Analyze(c)
		for _, job := range planner.Repeat(call).Attempts(codepage.Page{}) {
			if !files.Within(dir, job.Target.Dir) {
				t.Errorf("the hook would run in %q, outside the project", job.Target.Dir)
			}
		}
		if o := trial.Read(call); !trial.Expect(o, trial.SameWords).Met(o) {
			t.Errorf("a run that says %q differs from itself", stderr)
		}
	})
}
