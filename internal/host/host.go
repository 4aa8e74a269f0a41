// Package host holds what is known about each agent that runs hooks, as one
// table of facts a host. Other packages ask the table and never compare names.
package host

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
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

	// Dialect names the rules by which a hook's result is read.
	Dialect Dialect
	// OnFailureSince is the first release with the onFailure field; "" if there is none.
	OnFailureSince string
	// FirmExit2Since is the first release in which exit 2 blocks even when stdout
	// holds JSON that is rejected.
	FirmExit2Since string
	// Early is the last release known to wait for a background child that holds stdout,
	// to let a block on a tool cancel {"continue":false}, and to drop a "decision" that
	// comes with another event's hookEventName.
	Early string

	// Output lists the top-level fields of a hook's JSON, for events that have no
	// list of their own.
	Output []Member
	Events []Event
	Tools  []Tool // the built-in ones

	samples *samples
}

// A Dialect is a set of rules for reading matchers, and a hook's exit status and stdout.
type Dialect int

// The dialects.
const (
	// Lenient reads JSON on any exit status, ignores unknown fields and rejects null.
	// Its regular expressions are JavaScript's.
	Lenient Dialect = iota
	// Strict reads JSON only on exit 0, rejects unknown fields, takes null for
	// absent, and wants a reason with every block. Its regular expressions are Rust's.
	Strict
)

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
	for i := range h.Events {
		if h.Events[i].Name == name {
			return h.Events[i], true
		}
	}
	return Event{Name: name, Timeout: defaultTimeout}, false
}

// Older reports whether a release such as "2.1.200" came before another. A
// version that is unknown counts as current.
func Older(version, than string) bool {
	a, okA := release(version)
	b, okB := release(than)
	return okA && okB && slices.Compare(a[:], b[:]) < 0
}

func release(version string) (numbers [3]int, ok bool) {
	version, _, _ = strings.Cut(version, "-")
	for i := range numbers {
		var part string
		var err error
		part, version, _ = strings.Cut(version, ".")
		if numbers[i], err = strconv.Atoi(part); err != nil {
			return numbers, false
		}
	}
	return numbers, true
}

const defaultTimeout = 600 * time.Second
