package shell_test

import (
	"path/filepath"
	"slices"
	"testing"

	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/shell"
	"hookcap/internal/testkit/sandbox"
)

func TestWindowsShell(t *testing.T) {
	box := sandbox.New(t)
	wsl, pwsh := box.Write(`System32\bash.exe`, ""), box.Write(`PowerShell\pwsh.exe`, "")
	path := filepath.Dir(wsl) + ";" + filepath.Dir(pwsh)
	for _, name := range []string{"CLAUDE_CODE_GIT_BASH_PATH", "ProgramFiles", "ProgramFiles(x86)"} {
		t.Setenv(name, "")
	}
	want := func(h agent.Agent, field, program string) {
		t.Helper()
		if got := h.Argv(field, "guard")[0]; got != program {
			t.Errorf("%s with shell %q runs %s, want %s", h.Facts().Name, field, got, program)
		}
	}
	t.Setenv("PATH", path)
	want(claude.Agent, "", pwsh)

	gitBash := box.Write(`Git\bin\bash.exe`, "")
	t.Setenv("PATH", path+";"+filepath.Dir(box.Write(`Git\cmd\git.exe`, "")))
	want(claude.Agent, "", gitBash)
	want(claude.Agent, shell.PowerShell, pwsh)
	want(codex.Agent, "", pwsh)

	chosen := box.Write(`portable\bash.exe`, "")
	t.Setenv("CLAUDE_CODE_GIT_BASH_PATH", chosen)
	want(claude.Agent, shell.Bash, chosen)
}

func TestGitBashIsTakenFromTheSettings(t *testing.T) {
	box := sandbox.New(t)
	for _, name := range []string{"CLAUDE_CODE_GIT_BASH_PATH", "ProgramFiles", "ProgramFiles(x86)", "PATH"} {
		t.Setenv(name, "")
	}
	bash, launcher := box.Write(`portable\bash.exe`, ""), box.Write(`portable\git-bash.exe`, "")
	if got, want := claude.Agent.Argv("", "guard.sh x", "CLAUDE_CODE_GIT_BASH_PATH="+bash), []string{bash, "-c", "bash guard.sh x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := claude.Agent.Argv("", "guard", "CLAUDE_CODE_GIT_BASH_PATH="+launcher)[0]; !shell.IsPowerShell(got) {
		t.Errorf("a program that is no shell was taken for Git Bash: %s", got)
	}
}
