// Package settings reads every place where hooks are configured, the way the
// host reads it. It never writes.
//
// Reading never fails: whatever is wrong with a file, from a stray comma to its
// being a folder, is a [Problem] of that [File], with the consequence that the
// host draws. Hooks that the host will not run are listed too, each with the
// reason.
package settings

import (
	"math"
	"time"

	"hookcap/capture"
	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/trust"
	"hookcap/internal/wrapped"
)

// A Config is all that one host reads for one project.
type Config struct {
	Host    *host.Host
	Project home.Project
	Files   []*File // those that exist; where two set a value, the later one wins
	Hooks   []*Hook // of all Files, in order, live or not
}

// Env returns the value that the settings give an environment variable, and the
// file that it comes from; nil if none sets it.
func (c *Config) Env(name string) (value string, from *File) {
	for _, f := range c.Files {
		if v, ok := f.Env[name]; ok && !f.Dropped {
			value, from = v, f
		}
	}
	return value, from
}

// Live returns the hooks that the host runs.
func (c *Config) Live() []*Hook {
	var live []*Hook
	for _, h := range c.Hooks {
		if h.Live() {
			live = append(live, h)
		}
	}
	return live
}

// Scope says whose a file is.
type Scope string

// The scopes.
const (
	Managed Scope = "managed"
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Flag    Scope = "flag" // given on the agent's command line
	Plugin  Scope = "plugin"
	Skill   Scope = "skill" // its hooks run once the skill has been used
	Agent   Scope = "agent" // its hooks run while the subagent does
)

// Format is a file's syntax.
type Format string

// The formats.
const (
	JSON        Format = "JSON"
	TOML        Format = "TOML"
	FrontMatter Format = "YAML front matter"
)

// A File is one place where hooks can be configured.
type File struct {
	Path   string
	Scope  Scope
	Format Format
	Raw    []byte // as on disk

	// Dropped reports that the host takes nothing from the file. The Problems
	// whose Effect is DropsFile or StopsHost say why.
	Dropped  bool
	Problems []Problem
	Hooks    []*Hook // in a dropped file, those that can still be made out

	Env      map[string]string
	Commands []Command // those that the host runs for purposes other than hooks

	// PluginID, such as "name@marketplace", and PluginRoot, its folder, are set for
	// a plugin's files, its skills and agents included.
	PluginID, PluginRoot string

	root        *node
	disable     *Switch // turns all hooks off or on
	managedOnly *Switch
	needsTrust  []string // the folders, one of which must be trusted for its hooks to run
	lineStarts  []int
	mute        bool
}

// A Command is a command line in a setting such as statusLine.
type Command struct {
	Setting string
	Text    string
	Line    int
}

// A Switch is a setting that turns hooks off wholesale, such as disableAllHooks.
type Switch struct {
	File *File
	Line int
	Name string

	hooksOff bool
}

// A Hook is one handler, with the event and matcher that it is listed under.
type Hook struct {
	File *File
	Line int // of its command, or else of its start
	// Pointer locates the handler in File as an RFC 6901 JSON Pointer, such as
	// "/hooks/PreToolUse/0/hooks/1".
	Pointer string

	Event        string
	Group, Index int // the group's position under Event, and the handler's in the group
	Matcher      string
	MatcherLine  int // 0 when the group has no matcher

	Type           string // "command", "http", "mcp_tool", "prompt" or "agent"
	Command        string
	Args           []string // non-nil in exec form, even when empty
	Shell          string
	CommandWindows string
	Timeout        time.Duration // 0 means the host's default
	If             string
	Async          bool // also with asyncRewake
	OnFailure      string
	Once           bool
	StatusMessage  string
	Target         string // what a hook that is no command calls: a URL, "server/tool" or a prompt

	// Wrapped reports that the entry on disk calls hookcap. Command, Args and Shell
	// are then the user's originals.
	Wrapped bool
	OnDisk  wrapped.Entry // as the host sees it

	Off         Off     // why the host does not run it; "" when it does
	DuplicateOf *Hook   // with Duplicate: the one that runs instead
	DisabledBy  *Switch // with Disabled
	// Trust is set by Load for a host that runs only the hooks that its user has approved.
	Trust *trust.Status

	node *node
}

// Off is the reason that a hook does not run.
type Off string

// The reasons. Each reads well after "not run: ".
const (
	FileDropped  Off = "its file is ignored"
	EntryDropped Off = "its entry is ignored"
	NoSuchEvent  Off = "there is no such event"
	PluginBroken Off = "its plugin's manifest does not load"
	Shadowed     Off = "another of the same name is used instead"
	HostStopped  Off = "the agent cannot load its configuration"
	Disabled     Off = "hooks are disabled"
	Duplicate    Off = "an identical hook runs instead"
	Untrusted    Off = "it is not trusted and enabled"
)

// Live reports whether the host runs the hook when its event and matcher apply.
func (h *Hook) Live() bool { return h.Off == "" }

// IsCommand reports whether the hook is a process.
func (h *Hook) IsCommand() bool { return h.Type == "command" }

// Has reports whether the entry has a field, whether or not the host knows it.
func (h *Hook) Has(field string) bool { return h.node.get(field) != nil }

// LineOf returns the line of one of the entry's fields, or Line if it lacks it.
func (h *Hook) LineOf(field string) int {
	if n := h.node.get(field); n != nil {
		return h.File.line(n.at)
	}
	return h.Line
}

// CommandOn returns the command that applies on an operating system, named as in
// runtime.GOOS.
func (h *Hook) CommandOn(goos string) string {
	if goos == "windows" && h.CommandWindows != "" {
		return h.CommandWindows
	}
	return h.Command
}

// String returns what the hook runs, as the user wrote it.
func (h *Hook) String() string {
	switch {
	case h.Args != nil:
		return capture.Command{Args: append([]string{h.Command}, h.Args...)}.String()
	case h.Command != "" || h.IsCommand():
		return h.Command
	}
	return h.Type + ": " + h.Target
}

// Definition returns what a capture records of the hook.
func (h *Hook) Definition() *capture.Definition {
	return &capture.Definition{
		File: h.File.Path, Line: h.Line, Scope: string(h.File.Scope),
		Event: h.Event, Matcher: h.Matcher, Timeout: h.Timeout, Shell: h.Shell, OnFailure: h.OnFailure, Async: h.Async,
	}
}

// seconds converts a timeout, stopping at the longest Duration.
func seconds(s float64) time.Duration {
	if s >= math.MaxInt64/float64(time.Second) {
		return math.MaxInt64
	}
	return time.Duration(s * float64(time.Second))
}
