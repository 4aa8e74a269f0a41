package gemini

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/environ"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// shortestTimeout is the least that leaves room for hookcap's own start.
const shortestTimeout = 250 * time.Millisecond

// Launch puts a shim called bash first on PATH, where Gemini CLI looks for its shell.
func (a client) Launch(l *agent.Launch) error {
	project, err := l.Open(l.Dir)
	if err != nil {
		return err
	}
	args := common.Args(l.Args)
	config := a.Load(project, args...)
	bash, _ := exec.LookPath("bash")
	obstacle := cmp.Or(common.ObstacleToBash(&facts), obstacleTo(config, args, bash))
	var spared []string
	for _, h := range config.Hooks {
		if h.Live() && h.Timeout > 0 && h.Timeout < shortestTimeout {
			spared = append(spared, shell.Quote(h.Filled))
		}
	}
	if obstacle == "" {
		start := agent.Start{Version: l.Version(), Args: args.Only("-e", "--extensions")}
		var path string
		if path, obstacle = l.Install("bash", start, func(s agent.Shim) string { return shimScript(s, bash, spared) }); obstacle == "" {
			l.Env = []string{"PATH=" + filepath.Dir(path) + ":" + os.Getenv("PATH")}
		}
	}
	for _, h := range config.Hooks {
		own := ""
		if environ.Get(h.Env, "PATH") != "" {
			own = "its entry sets PATH, on which hookcap stands"
		} else if slices.Contains(spared, shell.Quote(h.Filled)) {
			own = "a timeout of less than " + shortestTimeout.String() + " leaves no room for hookcap; the unit is the millisecond"
		}
		l.Account(h, cmp.Or(obstacle, own))
	}
	l.Unread = config.Unread
	return nil
}

// obstacleTo says why no shim can be used, or returns "".
func obstacleTo(c *settings.Config, args common.Args, bash string) string {
	sandbox, _ := c.Setting("tools", "sandbox")
	switch {
	case !filepath.IsAbs(bash) || strings.ContainsAny(bash, " \t\n"):
		return "there is no bash on PATH that a script can name"
	case args.Has("-s") || args.Has("--sandbox") || !phrase.Listed("0 false", cmp.Or(os.Getenv("GEMINI_SANDBOX"), "0")) ||
		sandbox.IsTrue() || sandbox.Str() != "" || sandbox.Get("enabled").IsTrue():
		return "it runs in " + facts.Title + "'s sandbox"
	case slices.ContainsFunc(c.Files, func(f *settings.File) bool { return f.Scope == settings.Managed && f.Root.Get("mcpServers") != nil }):
		return facts.Title + " would not start an administrator's MCP server through a bash of hookcap's"
	case os.Getenv("SHELLOPTS")+os.Getenv("BASHOPTS") != "":
		return "SHELLOPTS or BASHOPTS is exported, and would not reach it unchanged"
	}
	return ""
}

// shimScript sets no variable but PATH. Under -p, bash reads no start-up file.
func shimScript(s agent.Shim, bash string, spared []string) string {
	script := "#!" + bash + ` -p
# Written by hookcap, for one launch of Gemini CLI. It takes itself off PATH, and passes hooks to hookcap.
PATH=${PATH//"${0%/*}:"/}
# A command that names $PATH has had it filled in.
[ $# = 2 ] && [ "$1" = -c ] && set -- -c "${2//"${0%/*}:"/}" && [ "${` + plansDirVar + `+set}" ] || exec ` + shell.Quote(bash) + ` "$@"
shift
`
	if len(spared) > 0 {
		script += "case $1 in " + strings.Join(spared, " | ") + `) exec bash -c "$1" ;; esac` + "\n"
	}
	return script + common.Record(s, "--host=gemini --via bash") + `exec bash -c "$1"` + "\n"
}
