// Package agent says what hookcap needs of a coding agent that runs hooks.
//
// Each agent is a folder below this one that implements [Agent], and one line in
// package agents, which lists them. No code outside these folders knows an agent's
// name, its events, its variables or the names of its payload's fields:
//
//	a := agents.Of(call)                 // an unknown one has no events, and judges nothing
//	payload := a.Payload(call.Stdin.Data)
//	event, _ := a.Facts().Event(payload.Event())
//	v := a.Judge(call)
//
// What only some agents can do is an optional interface: [Conditioner], [Searcher], [Sequencer],
// [Merger], and the ways to capture hooks in routes.go. Package common has the conventions that
// several agents follow, and the conformance test is in package agents.
package agent

import (
	"slices"

	"hookcap/capture"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

// An Agent is a coding agent that runs hooks.
type Agent interface {
	// Facts returns what can be said of the agent in a table.
	Facts() *Facts

	// Sent says whether a payload of unknown origin is one of the agent's.
	Sent(stdin []byte) Answer
	// Payload returns a view of what the agent gave a hook, however damaged it is.
	Payload(stdin []byte) Payload

	// Interpret reads one settings file as the agent does. It is a [settings.Interpreter].
	Interpret(f *settings.File)
	// Load reads all the files that the agent reads when it is started in the project's Dir,
	// with some arguments.
	Load(project home.Project, args ...string) *settings.Config
	// Matcher reads a matcher of the named event. An absent one is "".
	Matcher(event, text string) Matcher

	// Argv returns the program and the arguments with which the agent runs a command
	// line on this machine. The shell is the entry's own choice, and usually "".
	// Variables in env, such as those of the settings, override this process's.
	Argv(shell, text string, env ...string) []string
	// Judge returns what the agent did with the result of a call.
	Judge(call *capture.Call) verdict.Verdict
}

// An Answer is the result of a test that may depend on what is not known.
type Answer string

// The answers.
const (
	Yes   Answer = "yes"
	No    Answer = "no"
	Maybe Answer = "maybe"
)

// A Conditioner is an agent whose entries can have an "if", which narrows their matcher.
type Conditioner interface {
	// If says whether a condition, which is not empty, lets a hook run for a tool on
	// an event, and why. Without a payload, a rule about the tool's input gives Maybe.
	If(condition, event, tool string, payload []byte, project string) (Answer, string)
}

// If is [Conditioner.If] for any agent and any condition.
func If(a Agent, condition, event, tool string, payload []byte, project string) (answer Answer, why string) {
	if c, ok := a.(Conditioner); ok && condition != "" {
		return c.If(condition, event, tool, payload, project)
	}
	return Yes, "no condition applies"
}

// A Sequencer is an agent that can run the hooks of an occurrence one after another.
type Sequencer interface {
	// InTurn reports whether it does so when this hook is one of them.
	InTurn(h *settings.Hook) bool
	// Relay returns a later hook's payload as an earlier call has changed it, or nil if that call keeps the hook from running.
	Relay(earlier *capture.Call, payload []byte) []byte
}

// A Merger is an agent that, on some events, lays the hooks' answers over each other field by field, and acts on the result.
// A later hook can then undo an earlier one's objection.
type Merger interface {
	// Layer returns the JSON object that a call adds. It returns "" on any other event, and for a call that settles the matter by itself.
	Layer(call *capture.Call) string
}

// EventOf returns the name of a call's event. Where the payload lacks it, the call's
// settings entry tells.
func EventOf(a Agent, call *capture.Call) string {
	name := a.Payload(call.Stdin.Data).Event()
	if name == "" && call.Hook != nil {
		return call.Hook.Event
	}
	return name
}

// TakesIf reports whether an agent's entries can have an "if".
func TakesIf(a Agent) bool {
	_, ok := a.(Conditioner)
	return ok
}

// A Config is what one agent reads in a project.
type Config struct {
	Agent Agent
	*settings.Config
}

// Load returns what an agent reads when it is started in the project's Dir.
func Load(a Agent, project home.Project) Config { return Config{a, a.Load(project)} }

// Heeded returns the config without the files that it borrows, unless the project shows a sign of the agent.
func (c Config) Heeded() Config {
	if c.Agent.Facts().UsedIn(c.Project) {
		return c
	}
	return c.Only(func(f *settings.File) bool { return !f.Borrowed })
}

// Only returns the config with some of its files, and their hooks.
func (c Config) Only(keep func(*settings.File) bool) Config {
	part := *c.Config
	part.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f *settings.File) bool { return !keep(f) })
	part.Hooks = slices.DeleteFunc(slices.Clone(c.Hooks), func(h *settings.Hook) bool { return !keep(h.File) })
	return Config{c.Agent, &part}
}
