package settings

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/settings/wrapped"
)

// A Hook is one handler, with the event and matcher that it is listed under.
type Hook struct {
	File *File
	Line int // of its command, or else of its start
	// Node is the handler, and EventNode the member that it is listed under.
	// MatcherNode is nil when it has no matcher.
	Node, EventNode, MatcherNode *Node

	Event        string
	Group, Index int // the group's position under Event, and the handler's in the group
	Matcher      string

	// Entry is what the user wrote, also where hookcap has rewritten it.
	wrapped.Entry
	Type           string // "command", or a kind that starts no process, such as "http"
	CommandWindows string
	Timeout        time.Duration // 0 means the agent's default
	If             string
	Async          bool
	OnFailure      string // "block" if a failure of the hook counts as its objection
	Once           bool
	Name           string   // where the agent tells hooks apart by one
	Dir            string   // where it starts, if that is not up to the agent
	Env            []string // the entry's own variables, as NAME=VALUE
	Fills          []string // pairs of a placeholder that is particular to the hook, and what the agent puts in its place
	Secrets        []string // the variables that the agent fills from its own store, which hookcap never reads
	Filled         string   // the command as the shell gets it, where the agent fills it in first
	Target         string   // what a hook that is no command calls: a URL, "server/tool" or a prompt

	// Unknown names the fields of the entry and its group that hookcap does not know the meaning of.
	Unknown []string

	// Wrapped reports that the entry on disk calls hookcap.
	Wrapped bool
	OnDisk  wrapped.Entry // as the agent sees it

	Off         Off       // why the agent does not run it; "" when it does
	DuplicateOf *Hook     // with Duplicate: the one that runs instead
	DisabledBy  *Switch   // with Disabled
	Distrust    *Distrust // set when the user has not approved it, whatever else is wrong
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
	Elsewhere    Off = "its file is read only by an agent that is started in that file's folder"
)

// A Switch is a setting that turns hooks off wholesale.
type Switch struct {
	File *File
	Line int
	Name string
	Fix  string // the setting that turns them on again, as it is written in the file
}

// A Distrust says why an agent that runs only approved hooks skips one, in that agent's terms.
type Distrust struct {
	// Project is set when the whole project lacks trust, and not this hook alone.
	Project bool
	// Chosen is set when the user has switched the hook off on purpose.
	Chosen bool
	// Asks is set when the agent asks for the trust as it starts, so that only a run without a terminal skips the hook.
	Asks     bool
	Why, Fix string
	Key      string // under which the hook's trust is stored
	Hint     string // how trust works, where that helps
}

// Fill puts a value in the place of ${name} wherever the agent does: in the entry's variables, its folder and its arguments.
func (h *Hook) Fill(name, value string) {
	placeholder := "${" + name + "}"
	h.Fills, h.Dir = append(h.Fills, placeholder, value), strings.ReplaceAll(h.Dir, placeholder, value)
	for i, variable := range h.Env {
		h.Env[i] = strings.ReplaceAll(variable, placeholder, value)
	}
}

// FillCommand is for an agent that also fills in a command line as text, whatever quotes it has.
func (h *Hook) FillCommand() {
	if line := h.CommandOn(runtime.GOOS); h.Args == nil && strings.Contains(line, "${") {
		h.Filled = strings.NewReplacer(h.Fills...).Replace(line)
	}
}

// TurnOff gives a reason to a hook that has none yet.
func (h *Hook) TurnOff(reason Off, by *Switch) {
	if h.Live() {
		h.Off, h.DisabledBy = reason, by
	}
}

// Live reports whether the agent runs the hook when its event and matcher apply.
func (h *Hook) Live() bool { return h.Off == "" }

// IsCommand reports whether the hook is a process.
func (h *Hook) IsCommand() bool { return h.Type == "command" }

// Has reports whether the entry has a field, whether or not the agent knows it.
func (h *Hook) Has(field string) bool { return h.Node.Get(field) != nil }

// LineOf returns the line of one of the entry's fields, or Line if it lacks it.
func (h *Hook) LineOf(field string) int { return cmp.Or(h.File.LineOf(h.Node.Get(field)), h.Line) }

// FieldOf returns the name of the entry's field that holds its command on an operating system.
func (h *Hook) FieldOf(goos string) string {
	for _, m := range h.Node.Members() {
		if m.Str() == h.CommandOn(goos) && m.Key != "name" && m.Key != "description" && h.Node.Get("command").Str() != m.Str() {
			return m.Key
		}
	}
	return "command"
}

// CommandOn returns the command that applies on an operating system, named as in runtime.GOOS.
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

// Identity is equal for hooks that an agent may take for one, and run once when
// several of them match a call. It disregards wrapping.
func (h *Hook) Identity() string {
	owner := h.File.PluginRoot
	if h.File.Format == FrontMatter {
		owner = h.File.Path
	}
	shell := h.Shell
	if shell == "bash" {
		shell = ""
	}
	return fmt.Sprintf("%q %q %t", []string{owner, h.Event, h.Type, h.Command, h.Target, shell, h.If, h.Name}, h.Args, h.Args != nil)
}

// Definition returns what a capture records of the hook.
func (h *Hook) Definition() *capture.Definition {
	return &capture.Definition{
		File: h.File.Path, Line: h.Line, Scope: string(h.File.Scope),
		Event: h.Event, Matcher: h.Matcher, Timeout: h.Timeout, Shell: h.Shell, OnFailure: h.OnFailure, Async: h.Async,
		UnknownFields: strings.Join(h.Unknown, " "),
	}
}

// Seconds converts a timeout, and stops at the longest Duration.
func Seconds(s float64) time.Duration {
	if s >= math.MaxInt64/float64(time.Second) {
		return math.MaxInt64
	}
	return time.Duration(s * float64(time.Second))
}
