package copilot

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

const startupVar = "BASH_ENV"

// Copilot CLI starts /bin/bash whatever PATH says, but bash reads the file that BASH_ENV names.
func (a client) Launch(l *agent.Launch) error {
	args, dir := common.Args(l.Args), l.Dir
	if cd, ok := args.Last("-C"); ok {
		dir = under(dir, cd.Value)
	}
	project, err := l.Open(dir)
	if err != nil {
		return err
	}
	config, obstacle := a.Load(project, args...), obstacleToAll()
	if obstacle == "" {
		start := agent.Start{Args: args.Only("--plugin-dir")}
		if args.Has("--trust-folder") {
			start.Args = append(start.Args, "--trust-folder")
		}
		var path string
		path, obstacle = l.Install("startup.bash", func(s agent.Shim) string {
			s.Launch, s.Earlier = l.Keep(start), os.Getenv(startupVar)
			return startupScript(s)
		})
		if obstacle == "" {
			// bash expands the value.
			l.Env = []string{startupVar + "=" + strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(path)}
		}
	}
	for _, h := range config.Hooks {
		if h.Off == settings.Untrusted && len(args.Options("-p", "--prompt")) == 0 {
			h.Off = "" // it is about to ask
		}
		h.Wrapped = false // for another agent, so here it only runs the original
		l.Account(h, cmp.Or(obstacle, obstacleTo(h)))
	}
	if l.Unread = config.Unread; obstacle != "" {
		return nil
	}
	return common.ObserveByPlugin(l, a, config, false)
}

const byHand = "; put `hookcap wrap --host copilot --` before the command"

func obstacleToAll() string {
	_, strict := os.LookupEnv("POSIXLY_CORRECT")
	_, inHook := os.LookupEnv(projectDirVar)
	switch {
	case runtime.GOOS == "windows":
		return "on Windows " + facts.Title + " runs hooks under PowerShell, which hookcap cannot stand in front of" + byHand
	case strict || os.Getenv("SHELLOPTS") != "":
		return "POSIXLY_CORRECT or SHELLOPTS is exported, which changes how bash starts"
	case inHook:
		return "hookcap was started by a hook, and could not tell hooks from the shell tool"
	}
	return ""
}

func obstacleTo(h *settings.Hook) string {
	switch {
	case h.Args != nil:
		return `"exec" starts no shell` + byHand
	case h.Shell == shell.PowerShell:
		return "it is a PowerShell hook" + byHand
	case slices.ContainsFunc(h.Env, func(variable string) bool { return strings.HasPrefix(variable, startupVar+"=") }):
		return "its entry sets " + startupVar + ", by which hookcap gets in"
	}
	return ""
}

// startupScript sets no variable but BASH_ENV. Any bash that Copilot CLI starts reads it, and so does one
// that is started by a hook in exec form, but only a hook's own shell leads a process group and has no other options.
func startupScript(s agent.Shim) string {
	restore, earlier := "unset "+startupVar, ""
	if s.Earlier != "" {
		expanded := `"` + strings.ReplaceAll(s.Earlier, `"`, `\"`) + `"`
		restore, earlier = startupVar+"="+shell.Quote(s.Earlier), "if [ -e "+expanded+" ]; then . "+expanded+"; fi\n"
	}
	return `# Written by hookcap, for one launch of Copilot CLI. It passes hooks to hookcap.
` + restore + `
if [ "${` + projectDirVar + `+set}${BASH_EXECUTION_STRING+set} $0 $- $#" = "setset /bin/bash hBc 0" ] && kill -0 -- -$$ 2>/dev/null; then
set -- "$BASH_EXECUTION_STRING"
` + common.Record(s, "--host=copilot") + "set --\nfi\n" + earlier
}
