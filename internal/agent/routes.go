package agent

import (
	"fmt"
	"runtime"
	"time"

	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
	"hookcap/internal/shell"
)

// The ways in which an agent's hooks can be captured. Package swap does the work.

// Proxy returns how an entry that is rewritten for an agent calls hookcap on this machine.
func Proxy(a Agent, binary, log string) wrapped.Proxy {
	facts := a.Facts()
	p := wrapped.Proxy{Binary: binary, Log: log, Host: facts.Name, Windows: runtime.GOOS == "windows", GitBash: facts.GitBash, AnyShell: facts.ShellUnknown}
	for _, guest := range facts.Guests {
		p.Guests = append(p.Guests, guest.Mark)
	}
	return p
}

// CannotRewrite says why a hook would not be safe as a rewritten entry, or returns "".
func CannotRewrite(h *settings.Hook, proxy wrapped.Proxy) string {
	switch {
	case h.File.Borrowed:
		return "its file is another agent's"
	case proxy.AnyShell && (proxy.Windows || !wrapped.Portable(h.Command)):
		return "it is not known which shell the agent runs it with, and that may matter to its command; move it into a script"
	case !h.File.Editable():
		return "its file is saved as UTF-16; save it as UTF-8"
	case h.Args == nil && shell.IsWholeScript(h.CommandOn(runtime.GOOS)):
		return "it is a whole PowerShell script, which the agent ends otherwise than a command; move it into a file"
	case len(h.Unknown) > 0:
		return fmt.Sprintf("hookcap does not know its field %q, which may change how it runs", h.Unknown[0])
	case !proxy.Fits(wrapped.Entry{Command: h.CommandOn(runtime.GOOS), Args: h.Args, Shell: h.Shell}):
		return "its command is too long to be rewritten; move it into a script"
	}
	return ""
}

// A Swapper is an agent whose hooks `hookcap on` captures by editing its settings.
type Swapper interface {
	Agent
	// Running reports whether the agent seems to be running in the project.
	Running(project home.Project) bool
	// LoadTime returns how long a running agent is given to load an edit of a file.
	// It is 0 for a file that the agent reads only when it starts.
	LoadTime(path string) time.Duration
}

// A Prefixer is a Swapper that starts commands through a program which a variable
// names. Its hooks can be captured with no edit to their entries.
type Prefixer interface {
	Swapper
	// Prefix returns the variable, and the name of the file in the agent's folder whose
	// "env" hookcap sets it in.
	Prefix() (variable, file string)
	// RefusesPrefix says why, under some settings, the agent could not start a program at this
	// path as its prefix. It returns "" if it can.
	RefusesPrefix(c *settings.Config, path string) string
	// ServerFiles returns the files that may define MCP servers, which it starts through the prefix with their own "env".
	ServerFiles(c *settings.Config) []string
	// ThroughPrefix reports whether the agent starts a hook through the prefix.
	ThroughPrefix(c *settings.Config, h *settings.Hook) bool
	// Prefixed returns the command line with which the agent starts text through a prefix.
	Prefixed(prefix, text string) string
	// ShimScript returns the shell script, less its first line, that captures hooks as the prefix.
	ShimScript(s Shim) string
}

// A Shim is a script that stands in front of all that an agent starts, and passes hooks to hookcap.
type Shim struct {
	Binary  string // hookcap
	Log     string
	Earlier string // the user's own prefix, which commands must still go through, or ""
	Launch  string // the file that holds a [Start], or ""
	Marker  string // hooks are captured only while this file exists; "" means always
	// OddNames is set when the agent may give what it starts a variable whose name is not one that a shell allows.
	OddNames bool
	Label    string // a comment line that the script must hold, by which it is read back
}

// A Launcher is an agent whose hooks `hookcap run` captures by its arguments and
// environment alone.
type Launcher interface {
	Agent
	// Launch changes l so that the agent's hooks are captured, and accounts for each of them.
	// A hook that would not have run must not run, and one that would must run once.
	Launch(l *Launch) error
}

// A Launch is an agent that is about to be started.
type Launch struct {
	Dir  string // where it starts
	Args []string
	Env  []string // what to add to the environment, as NAME=VALUE

	// Observe asks for the events that have no hook to be recorded too, and Observed lists those that will be.
	Observe  bool
	Observed []string

	// Open returns the project of an agent that works in a folder. Calls go to its log.
	Open func(dir string) (home.Project, error)
	// Version asks the agent for its release. It returns "" if that does not tell.
	Version func() string
	// Keep stores what the launch's hook calls need to know, and returns the path of the file, or "".
	Keep func(Start) string
	// Shim installs a Prefixer's script for that project, and returns its path. The error is a
	// [phrase.Obstacle] if the agent could not use one.
	Shim func(c *settings.Config, s Shim) (string, error)
	// Install writes any other script for that project, in a folder of its own, and keeps start for its calls.
	// It returns the script's path, or else why it cannot be used.
	Install func(name string, start Start, script func(Shim) string) (path, obstacle string)

	Captured int
	Missed   []Miss
	Unread   []string // as in [settings.Config]
}

// A Start is what hook calls cannot see of how their agent was started.
type Start struct {
	Version string   `json:"version,omitzero"`
	Args    []string `json:"args,omitzero"` // only those that bear on hooks
}

// A Miss is a configured hook that will not be captured.
type Miss struct {
	Hook *settings.Hook
	// Obstacle says why a hook that runs cannot be captured. It is "" for a hook that does not run.
	Obstacle string
}

// Account counts a hook as captured, unless it does not run or obstacle says why
// it cannot be. It returns whether capturing it is up to this launch.
func (l *Launch) Account(h *settings.Hook, obstacle string) bool {
	switch {
	case h.Off == settings.Duplicate: // its twin is accounted for
	case !h.Live():
		l.Missed = append(l.Missed, Miss{Hook: h})
	case h.Wrapped:
		l.Captured++
	case !h.IsCommand():
		l.Missed = append(l.Missed, Miss{h, "it is not a command"})
	case obstacle != "":
		l.Missed = append(l.Missed, Miss{h, obstacle})
	default:
		l.Captured++
		return true
	}
	return false
}
