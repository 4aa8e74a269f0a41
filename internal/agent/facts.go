package agent

import (
	"cmp"
	"slices"
	"time"

	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

// Facts is the table of one agent.
type Facts struct {
	Name  string // as in --host and in the log
	Title string // as people write it
	// Version is the newest release that the facts were checked against. For an agent that could not be
	// run it is "", and Documented has the month in which its documentation was read.
	Version, Documented string

	// Events lists first the event that comes before a tool runs. It is meant where none is named.
	Events []Event
	Tools  []Tool // the built-in ones, the shell tool first
	// SecondShell is a tool that runs commands in place of the first of Tools, on Windows or where SecondShellVar is 1.
	SecondShell, SecondShellVar string
	// Output lists the top-level fields of a hook's JSON, for events that have no list of their own.
	Output []Member
	// Fields are those of its usual payload. [Agent.Payload] gives those of a real one.
	Fields  *Fields
	Samples *Samples
	// StatusEvent is the event that the payload of its status line may name. That is no hook.
	StatusEvent string

	Folder       string // holds its settings in a project, such as ".claude"
	SettingsFile string // the usual file for hooks in it
	PluginFolder string // holds a plugin's manifest
	// Nested lists the arguments that start the agent without a terminal, and Bare those that keep the project's hooks out of that run.
	Nested, Bare []string
	Formats      []settings.Format
	// RunsTwinsOnce is set when only the last of identical hooks runs.
	RunsTwinsOnce bool
	// FailClosed is the field that makes an entry's failure block, or "" if there is none.
	FailClosed string
	// ContextLimitField is the field with which an entry may add more context than usual, or "".
	ContextLimitField string
	// Ignores lists other agents' fields that have no effect in its entries.
	Ignores []IgnoredField

	// Guests are the other agents that run the hooks in its settings too, by rules of their own.
	Guests []*Facts
	// Signs lists files and folders beside Folder, one of which a project that uses the agent may have.
	Signs []string
	// Mark is a variable that only its hooks have, or "".
	Mark string
	// Flat is set when entries stand in an event's list with no group around them.
	Flat bool
	// TimeoutUnit is that of an entry's timeout. Zero means a second.
	TimeoutUnit time.Duration
	// StaysPut is set when its hooks start in one folder, wherever the agent has gone since.
	StaysPut bool
	// QuotesProject is set when it replaces $NAME, for a variable that names the project, with the quoted path.
	QuotesProject bool
	// SendsBOM is set when it starts a payload with a byte order mark on Windows.
	SendsBOM bool
	// ShellUnknown is set when it is not known which shell runs its command lines.
	ShellUnknown bool

	Sockets    bool // hooks get sockets on Unix, not pipes
	LoginShell bool // command lines run under the account's shell on Unix, not under /bin/sh
	GitBash    bool // they run under Git Bash on Windows where it is installed, not always under PowerShell
	// LastToLoseExit2 is the last release known to let PowerShell turn a program's exit 2 into 1, if any did.
	LastToLoseExit2 string
	// LastToReadOneFolder is the last release known to read local settings only in the folder that it starts in,
	// and not at the top of the repository or in a worktree's main checkout.
	LastToReadOneFolder string

	HomeVar        string   // moves the user's settings to another folder
	VersionVar     string   // tells hooks the agent's release
	ProjectDirVar  string   // names the project's folder to hooks; "" if there is none
	ProjectAliases []string // name that folder too
	EnvFileVar     string   // names a file in which the hooks of some events may leave variables for its shell tool
	StayVar        string   // keeps its shell tool, and so its hooks, in the project's folder
	PluginRootVars []string // name a plugin's folder to its hooks; the first is the one to advise
	PluginDataVars []string // name the folder in which a plugin keeps its data
	PluginCache    string   // holds the installed plugins, as MARKETPLACE/NAME/RELEASE
	OptionPrefix   string   // starts the variables that hold a plugin's options
	Placeholders   []string // the variables that the agent itself fills in, written ${NAME}
	Variables      []string // what it tells hooks, and a capture may hold; never a secret
	// PayloadVars are the variables that repeat a value of the payload.
	PayloadVars []PayloadVar
	// Constants are the variables that each of its hooks has, as NAME=VALUE.
	Constants []string
}

// A PayloadVar is a variable that has the value at a path of the payload.
type PayloadVar struct{ Name, Path string }

// An IgnoredField is a field of an entry that an agent accepts and does nothing with.
type IgnoredField struct {
	Name    string
	Effect  string // what follows from that
	Instead string // what to write in its place
}

// Event returns the event called name, and whether the agent has it.
func (f *Facts) Event(name string) (Event, bool) {
	for i := range f.Events {
		if f.Events[i].Name == name {
			return f.Events[i], true
		}
	}
	return Event{Name: name, Timeout: 10 * time.Minute}, false
}

// On returns the facts as they hold for one event.
func (f *Facts) On(event string) *Facts {
	e, _ := f.Event(event)
	if e.Variant == nil {
		return f
	}
	varied := *f
	varied.Fields, varied.Samples = cmp.Or(e.Variant.Fields, f.Fields), cmp.Or(e.Variant.Samples, f.Samples)
	if e.Variant.Tools != nil {
		varied.Tools = e.Variant.Tools
	}
	return &varied
}

// NamesProject reports whether a variable names the project's folder to hooks.
func (f *Facts) NamesProject(variable string) bool {
	return variable != "" && variable == f.ProjectDirVar || slices.Contains(f.ProjectAliases, variable)
}

// Gets reports whether the hooks that are listed under one name get the payloads of an event.
func (f *Facts) Gets(listed, event string) bool {
	e, _ := f.Event(listed)
	return listed == event || e.With == event && f.On(listed).Fields == f.On(event).Fields
}

// Beside returns the other events that an occurrence of an event is also one of. The tool may be "".
func (f *Facts) Beside(event, tool string) (others []Event) {
	this, _ := f.Event(event)
	for _, e := range f.Events {
		if e.Name != event && cmp.Or(e.With, e.Name) == cmp.Or(this.With, event) && cmp.Or(e.Tool, tool) == tool {
			others = append(others, e)
		}
	}
	return others
}

// UsedIn reports whether a project shows a sign of the agent.
func (f *Facts) UsedIn(project home.Project) bool {
	return slices.ContainsFunc(append([]string{f.Folder}, f.Signs...), func(sign string) bool {
		return files.Exists(project.Root, sign) || files.Exists(project.Dir, sign)
	})
}

// EventAt returns the name of the first event that has a gate, or "".
func (f *Facts) EventAt(gate verdict.Gate) string {
	if i := slices.IndexFunc(f.Events, func(e Event) bool { return e.Gate == gate }); i >= 0 {
		return f.Events[i].Name
	}
	return ""
}

// EventNames returns the names of the events.
func (f *Facts) EventNames() (names []string) {
	for _, e := range f.Events {
		names = append(names, e.Name)
	}
	return names
}

// Tool returns the built-in tool that has name as its name or as an alias.
func (f *Facts) Tool(name string) (Tool, bool) {
	for _, t := range f.Tools {
		if t.Name == name || slices.Contains(t.Aliases, name) {
			return t, true
		}
	}
	return Tool{Name: name}, false
}
