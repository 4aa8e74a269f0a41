package copilot

import (
	"cmp"
	"os"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

const startupVar = "BASH_ENV"

// Launch sets BASH_ENV, whose file bash reads first. A shim on PATH would not do, as Copilot CLI starts /bin/bash.
func (a client) Launch(l *agent.Launch) error {
	args := common.Args(l.Args)
	cd, _ := args.Last("-C")
	project, err := l.Open(common.Under(l.Dir, cd.Value))
	if err != nil {
		return err
	}
	config, obstacle := a.Load(project, args...), common.ObstacleToBash(&facts)
	if _, strict := os.LookupEnv("POSIXLY_CORRECT"); strict || os.Getenv("SHELLOPTS") != "" {
		obstacle = cmp.Or(obstacle, "POSIXLY_CORRECT or SHELLOPTS is exported, which changes how bash starts")
	}
	if obstacle == "" {
		start := agent.Start{Args: args.Only("--plugin-dir")}
		if args.Has("--trust-folder") {
			start.Args = append(start.Args, "--trust-folder")
		}
		var path string
		if path, obstacle = l.Install("startup.bash", start, startupScript); obstacle == "" {
			// bash expands the value.
			l.Env = []string{startupVar + "=" + strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(path)}
		}
	}
	for _, h := range config.Hooks {
		if h.Off == settings.Untrusted && len(args.Options("-p", "--prompt")) == 0 {
			h.Off = "" // Copilot CLI will ask for the trust as it starts
		}
		h.Wrapped = false // an entry that is rewritten for another agent only runs the original here
		l.Account(h, cmp.Or(obstacle, obstacleTo(h)))
	}
	if l.Unread = config.Unread; obstacle != "" {
		return nil
	}
	return common.ObserveByPlugin(l, a, config, false)
}

func obstacleTo(h *settings.Hook) string {
	switch {
	case h.Args != nil:
		return `"exec" starts no shell` + common.ByHand(&facts)
	case h.Shell == shell.PowerShell:
		return "it is a PowerShell hook" + common.ByHand(&facts)
	}
	for _, variable := range h.Env {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case startupVar:
			return "its entry sets " + name + ", by which hookcap gets in"
		case "POSIXLY_CORRECT", "SHELLOPTS":
			return "its entry sets " + name + ", which changes how bash starts"
		}
	}
	return ""
}

// startupScript sets no variable but BASH_ENV. Any bash that Copilot CLI starts reads it, and so does one
// that is started by a hook in exec form, but only a hook's own shell leads a process group and has no other options.
func startupScript(s agent.Shim) string {
	restore, earlier := "unset "+startupVar, ""
	if own := os.Getenv(startupVar); own != "" {
		expanded := `"` + strings.ReplaceAll(own, `"`, `\"`) + `"`
		restore, earlier = startupVar+"="+shell.Quote(own), "if [ -e "+expanded+" ]; then . "+expanded+"; fi\n"
	}
	return `# Written by hookcap, for one launch of Copilot CLI. It passes hooks to hookcap.
` + restore + `
if [ "${` + projectDirVar + `+set}${BASH_EXECUTION_STRING+set} $0 $- $#" = "setset /bin/bash hBc 0" ] && kill -0 -- -$$ 2>/dev/null; then
set -- "$BASH_EXECUTION_STRING"
` + common.Record(s, "--host=copilot") + "set --\nfi\n" + earlier
}
