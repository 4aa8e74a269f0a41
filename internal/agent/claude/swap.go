package claude

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/proc"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

const (
	prefixVar = "CLAUDE_CODE_SHELL_PREFIX"
	localFile = "settings.local.json"
)

// Running reads the file that Claude Code keeps for each session, which names its process and its folder.
func (client) Running(project home.Project) bool {
	return slices.ContainsFunc(files.In(filepath.Join(userDir(), "sessions")), func(path string) bool {
		if filepath.Ext(path) != ".json" {
			return false
		}
		session := new(settings.Config).Tree(path)
		cwd, err := filepath.EvalSymlinks(session.Get("cwd").Str())
		return err == nil && (files.Within(project.Root, cwd) || inWorktree(project, cwd)) && proc.Alive(int(session.Get("pid").Float()))
	})
}

func inWorktree(project home.Project, dir string) bool {
	other, err := home.Find(dir, nil)
	return err == nil && other.Main == project.Main
}

// LoadTime leaves room beyond the 1.1 to 1.4 s that an idle machine takes. Claude Code does not load the
// files of plugins, skills and agents again.
func (client) LoadTime(path string) time.Duration {
	if name := filepath.Base(path); name != "settings.json" && name != localFile {
		return 0
	}
	return 2500 * time.Millisecond
}

func (client) Prefix() (variable, file string) { return prefixVar, localFile }

// prefixArguments starts the part of a prefix that is taken for arguments.
const prefixArguments = " -"

func (client) RefusesPrefix(c *settings.Config, path string) string {
	if strings.Contains(path, prefixArguments) {
		return `its path has " -" in it`
	}
	return hiddenBySandbox(c, path)
}

func (client) ServerFiles(c *settings.Config) []string {
	paths := []string{stateFile()}
	for _, dir := range files.DownTo("", c.Project.Dir) {
		paths = append(paths, filepath.Join(dir, ".mcp.json"))
	}
	for _, f := range c.Files {
		if f.PluginRoot != "" {
			paths = append(paths, filepath.Join(f.PluginRoot, ".mcp.json"))
		}
	}
	return paths
}

func (client) ThroughPrefix(c *settings.Config, h *settings.Hook) bool {
	return h.Args == nil && h.Shell != shell.PowerShell && (runtime.GOOS != "windows" || gitBash(append(os.Environ(), c.Environ()...)) != "")
}

func (client) Prefixed(prefix, text string) string {
	if i := strings.LastIndex(prefix, prefixArguments); i > 0 {
		return shell.Quote(prefix[:i]) + prefix[i:] + " " + shell.Quote(text)
	}
	return shell.Quote(prefix) + " " + shell.Quote(text)
}

// ShimScript sets no variable but the prefix, because any other name could be one that the user exports.
func (a client) ShimScript(s agent.Shim) string {
	restore := "unset " + prefixVar
	tool, plain := `exec "${SHELL:-/bin/sh}" -c "$1"`, `exec /bin/sh -c "$1"`
	flags := "--hooks-only"
	if runtime.GOOS == "windows" {
		plain = `exec /bin/bash -c "$1"`
	}
	if s.Earlier != "" {
		restore = prefixVar + "=" + shell.Quote(s.Earlier)
		plain = "eval " + shell.Quote("exec "+a.Prefixed(s.Earlier, "")+`"$1"`)
		tool = plain
		flags += " --prefix " + shell.Quote(s.Earlier)
	}
	return `# Written by hookcap. Claude Code starts its shell commands through this file, and
# they all fail without it: run "hookcap off" in the project before you delete it.
` + s.Label + `
` + restore + `
# A call of the Bash tool. Either sign is enough, in case a release changes one.
case $1 in *'pwd -P >| '*-cwd | *'pwd -P >| '*"-cwd'" | *'pwd -P >| '*-cwd*'; }') ` + tool + ` ;; esac
case ${AI_AGENT-} in claude-code_*_agent) ` + tool + ` ;; esac
` + common.Record(s, flags) + plain + "\n"
}
