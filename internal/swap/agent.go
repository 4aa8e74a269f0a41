package swap

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"hookcap/internal/home"
)

// LoadTime is how long a running agent is given to load an edit of its settings.
// It takes 1.1 to 1.4 s on an idle machine.
const LoadTime = 2500 * time.Millisecond

// AgentRunning reports whether Claude Code seems to be running in the project. It
// keeps a file for each session, with its process and its folder.
func AgentRunning(project home.Project) bool {
	user, _ := os.UserHomeDir()
	dir := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(user, ".claude")), "sessions")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		session, _ := readFile(filepath.Join(dir, entry.Name()))
		pid := int(gjson.GetBytes(session, "pid").Int())
		cwd, err := filepath.EvalSymlinks(gjson.GetBytes(session, "cwd").String())
		if err == nil && within(project.Root, cwd) && pid > 0 && alive(pid) {
			return true
		}
	}
	return false
}
