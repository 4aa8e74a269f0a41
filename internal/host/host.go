// Package host holds what is known about each agent that runs hooks, as one
// table of facts a host. Other packages ask the table and never compare names.
package host

import (
	"fmt"
	"slices"
	"time"
)

// A Host is a coding agent that runs hooks.
type Host struct {
	Name    string // as in --host and in the log
	Title   string // as people write it
	Version string // the release that the facts were measured on

	ProjectDirVar string // names the project's folder to hooks; "" if there is none
	PrefixVar     string // makes the host start shell commands through a program; "" if there is none
	Sockets       bool   // hooks get sockets on Unix, not pipes
	FinalNewline  bool   // a newline follows the payload

	// LoginShell is set when shell-form hooks run under the account's shell on
	// Unix, and not under /bin/sh.
	LoginShell bool
	// GitBash is set when shell-form hooks run under Git Bash on Windows, where
	// it is installed, and not always under PowerShell.
	GitBash bool

	Events []Event
}

// An Event is a moment at which a host runs hooks.
type Event struct {
	Name    string
	Subject string        // the payload field that matchers test; "" if they are ignored
	Timeout time.Duration // for a hook that sets none
}

// All returns the known hosts, the default one first.
func All() []*Host { return []*Host{&Claude, &Codex} }

// Named returns the host called name.
func Named(name string) (*Host, error) {
	for _, h := range All() {
		if h.Name == name {
			return h, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q; use %s or %s", name, Claude.Name, Codex.Name)
}

// NamedOrDefault returns the host called name, or the default host. It suits
// names read from a capture, which may be missing or from a later release.
func NamedOrDefault(name string) *Host {
	if h, err := Named(name); err == nil {
		return h
	}
	return &Claude
}

// Event returns the event called name.
func (h *Host) Event(name string) (Event, bool) {
	i := slices.IndexFunc(h.Events, func(e Event) bool { return e.Name == name })
	if i < 0 {
		return Event{Name: name, Timeout: defaultTimeout}, false
	}
	return h.Events[i], true
}

const defaultTimeout = 600 * time.Second
