package emulate_test

import (
	"bytes"
	"testing"

	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/testkit/sandbox"
)

// Whatever this machine's own page, the baseline is UTF-8 and the emulation cp932.
func TestOnWindows(t *testing.T) {
	python, box := sandbox.Need(t, "python"), sandbox.New(t)
	box.Write("lib/helper.py", "")
	box.Env = append(box.Env, "PYTHONUTF8=0", "PythonPath=lib")
	run := func(env []string, args ...string) sandbox.Result {
		cmd := box.Command(python, args...)
		cmd.Env, cmd.Stdin = env, bytes.NewReader([]byte(`{"tool_input":{"command":"# （）\nrm -rf build"}}`))
		return box.Run(cmd)
	}
	guard := sandbox.Repo(t, "testdata", "hooks", "guard.py")
	run(emulate.Baseline(box.Env), guard).Want(t, 2)

	for _, c := range []struct {
		args   []string
		code   int
		output string
		status emulate.Status
	}{
		{[]string{guard}, 0, "", emulate.Applied},
		{[]string{sandbox.Repo(t, "testdata", "hooks", "guard_fixed.py")}, 2, "allowed\r\n", emulate.Applied},
		{[]string{"-X", "utf8", guard}, 2, "", emulate.Cured},
		{[]string{"-c", `import helper; input(); print("\u8868")`}, 0, "\x95\\\r\n", emulate.Applied},
		{[]string{"-I", "-c", "input()"}, 0, "", emulate.NotLoaded},
	} {
		session, err := emulate.Start(codepage.CP932, box.Env)
		if err != nil {
			t.Fatal(err)
		}
		result := run(session.Env, c.args...)
		if report := session.Report(emulate.Run{}); report.Status != c.status {
			t.Errorf("%q: %+v, want %s", c.args, report, c.status)
		}
		session.Close()
		result.Want(t, c.code, c.output)
	}
}
