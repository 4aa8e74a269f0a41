package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// With this variable set, the test binary stands in for an agent, and writes its
// arguments to the file that the variable names.
const argsFileVar = "LAUNCH_TEST_ARGS"

// agentStatus does not fit in a byte, as Windows' own codes do not.
const agentStatus = 1026

func TestMain(m *testing.M) {
	if path := os.Getenv(argsFileVar); path != "" {
		_ = os.WriteFile(path, fmt.Appendf(nil, "%q", os.Args[1:]), 0o600)
		os.Exit(agentStatus)
	}
	m.Run()
}

func TestArgumentsSurviveBatchFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my tools")
	write := func(name, content string) string {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	self, _ := os.Executable()
	binary, err := os.ReadFile(self)
	if err != nil {
		t.Fatal(err)
	}
	exe := write(`node_modules\agent\agent.exe`, string(binary))
	own := write("own.cmd", "@\"%~dp0node_modules\\agent\\agent.exe\" %*\r\n@exit /b %errorlevel%\r\n")
	npm := write("npm.cmd", "@SET dp0=%~dp0\r\n\"%dp0%\\node_modules\\agent\\agent.exe\" %*\r\n")

	plain := []string{"a b", "", `say "x y"`, `C:\dir\`, "-c", `hooks={k="100\u0025 \u0022a\u0022 \u007C b\u005C"}`}
	awkward := append([]string{"%PATH%\nnext", strings.Repeat("x", maxBatchLine), `"x & y"`}, plain...)
	for program, args := range map[string][]string{exe: awkward, npm: awkward, own: plain} {
		out := write("args", "")
		exit, err := Launch(append([]string{program}, args...), append(os.Environ(), argsFileVar+"="+out))
		if got, _ := os.ReadFile(out); err != nil || exit.Code != agentStatus || string(got) != fmt.Sprintf("%q", args) {
			t.Errorf("%s: status %d, %v; it got %.300s", filepath.Base(program), exit.Code, err, got)
		}
	}
	// An agent starts no batch file for an exec-form hook.
	for _, name := range []string{own, strings.TrimSuffix(own, ".cmd")} {
		if _, err := Become([]string{name}, os.Environ()); err == nil {
			t.Errorf("%s was started without a shell", name)
		}
	}
	for _, arg := range awkward[:3] {
		if _, err := Launch([]string{own, arg}, nil); err == nil {
			t.Errorf("a batch file was given %.20q", arg)
		}
	}
}
