package winetest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"hookcap/internal/testkit/agenttest"
)

func TestProgramsSeeTheScratchFolders(t *testing.T) {
	m := agenttest.Windows(t, agenttest.Setup{Japanese: true})
	const home, project = `C:\users\太郎 山田`, `C:\work\表示 プロジェクト`
	if m.Path(m.Home) != home || m.Path(".") != project {
		t.Errorf("the home is %s and the project %s", m.Path(m.Home), m.Path("."))
	}
	m.Exec("", "node", "-p", `[process.cwd(), os.homedir(), os.tmpdir(), process.env.CODEX_HOME].join("|")`).
		Want(t, 0, project+"|"+home+"|"+home+`\AppData\Local\Temp|`+home+`\.codex`)
	m.Exec("", `C:\Program Files\Git\bin\bash.exe`, "-c", "echo ~; exit 3").Want(t, 3, "/c/users/太郎 山田")
	m.Exec("typed", "pwsh", "-NoProfile", "-Command", `"$input $([Console]::InputEncoding.CodePage)"`).Want(t, 0, "typed 932")
}

func TestClaudeCodeWithoutGitBash(t *testing.T) {
	m := agenttest.Windows(t, agenttest.Setup{NoGitBash: true})
	m.Write(".claude/settings.json", preToolUse(`[Console]::Error.Write("refused by $($PSVersionTable.PSEdition)"); exit 2`))
	got := m.Claude().Run(t, m.Box, agenttest.Session{Steps: []agenttest.Step{
		agenttest.Tool("Write", agenttest.Input{"file_path": m.Path("forbidden"), "content": "x"}),
	}})
	if !got.Reached("refused by Core") || slices.Contains(got.Offered, "Bash") {
		t.Errorf("the model was offered %q, and got %+v", got.Offered, got.Tools)
	}
	if _, err := os.Stat(filepath.Join(m.Project, "forbidden")); err == nil {
		t.Error("the file was written")
	}
}
