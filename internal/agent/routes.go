package agent

import (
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
	return wrapped.Proxy{
		Binary: binary, Log: log, Host: a.Facts().Name,
		Windows: runtime.GOOS == "windows", PowerShell: shell.IsPowerShell(a.Argv("", "")[0]),
	}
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
	// CanBePrefix reports whether the agent can start a program at this path as its prefix.
	CanBePrefix(path string) bool
	// ThroughPrefix reports whether the agent starts a hook through the prefix.
	ThroughPrefix(h *settings.Hook) bool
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
	Marker  string // hooks are captured only while this file exists; "" means always
	Label   string // a comment line that the script must hold, by which it is read back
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

	// Open returns the project of an agent that works in a folder. Calls go to its log.
	Open func(dir string) (home.Project, error)
	// Shim installs a Prefixer's script for that project, and returns its path.
	Shim func(earlier string) (string, error)

	Captured int
	Missed   []Miss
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
