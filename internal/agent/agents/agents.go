// Package agents lists the agents that hookcap knows, and tells which one a name, a
// call, a payload or a file belongs to.
package agents

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/agent/copilot"
	"hookcap/internal/agent/cursor"
	"hookcap/internal/agent/gemini"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

// All returns the known agents. The first is the default, where a user names none.
func All() []agent.Agent {
	return []agent.Agent{
		claude.Agent,
		codex.Agent,
		gemini.Agent,
		copilot.Agent,
		cursor.Agent,
	}
}

// Default returns the agent that is meant where a user names none.
func Default() agent.Agent { return All()[0] }

// Swappers returns the agents that `hookcap on` can capture.
func Swappers() (swappers []agent.Swapper) {
	for _, a := range All() {
		if s, ok := a.(agent.Swapper); ok {
			swappers = append(swappers, s)
		}
	}
	return swappers
}

// Names returns the agents' names, as in --host.
func Names() []string {
	var names []string
	for _, a := range All() {
		names = append(names, a.Facts().Name)
	}
	return names
}

// Named returns the agent that a user has named.
func Named(name string) (agent.Agent, error) {
	if a := find(func(a agent.Agent) bool { return a.Facts().Name == name }); a != nil {
		return a, nil
	}
	return nil, fmt.Errorf("unknown host %q; use %s", name, phrase.OneOf(Names()))
}

// Of returns the agent that made a call. One that this release does not know has no
// events and no settings, and its verdicts say that nothing is known.
func Of(call *capture.Call) agent.Agent {
	if call.Host == "" { // its first line is lost
		return Sender(call.Stdin.Data)
	}
	a, err := Named(call.Host)
	if err != nil {
		return newUnknown(call.Host)
	}
	if a != Default() {
		return a
	}
	// That name is also what an entry gives that names none, or that a guest has run.
	return cmp.Or(find(func(other agent.Agent) bool { return other != a && other.Sent(call.Stdin.Data) == agent.Yes }), a)
}

// Sender returns the agent that a payload most likely came from, which may be an unknown one.
func Sender(stdin []byte) agent.Agent {
	for _, answer := range []agent.Answer{agent.Yes, agent.Maybe} {
		if a := find(func(a agent.Agent) bool { return a.Sent(stdin) == answer }); a != nil {
			return a
		}
	}
	return newUnknown("unknown")
}

// OfProgram goes by a program's name, and then by where its link leads. It returns nil if neither tells.
func OfProgram(path string) agent.Agent {
	target, _ := filepath.EvalSymlinks(path)
	for _, name := range []string{filepath.Base(path), filepath.Base(target)} {
		if a := find(func(a agent.Agent) bool { return strings.Contains(strings.ToLower(name), a.Facts().Name) }); a != nil {
			return a
		}
	}
	return nil
}

// OfFile returns the agent whose settings a file most likely holds: by its format, by
// its folder, or by the manifest of the plugin that it is in.
func OfFile(path string) agent.Agent {
	path, _ = filepath.Abs(path)
	dir := filepath.Dir(path)
	reads := func(a agent.Agent) bool { return slices.Contains(a.Facts().Formats, settings.FormatOf(path)) }
	return cmp.Or(
		find(func(a agent.Agent) bool { return reads(a) && InFolder(a, dir) != "" }),
		find(func(a agent.Agent) bool {
			return reads(a) && a.Facts().PluginFolder != "" && files.Exists(filepath.Dir(dir), a.Facts().PluginFolder)
		}),
		find(reads))
}

// InFolder returns the project or the home in which dir is one of the agent's own folders, or "".
func InFolder(a agent.Agent, dir string) string {
	facts := a.Facts()
	for _, own := range append([]string{facts.Folder, "." + facts.Name, "." + facts.Name + "/" + filepath.Base(facts.Folder)}, facts.Signs...) {
		if root, ok := strings.CutSuffix(dir, filepath.FromSlash("/"+own)); ok {
			return cmp.Or(root, "/")
		}
	}
	return ""
}

func find(fits func(agent.Agent) bool) agent.Agent {
	all := All()
	if i := slices.IndexFunc(all, fits); i >= 0 {
		return all[i]
	}
	return nil
}

// Project returns the project that contains dir, whichever agent's settings mark it.
func Project(dir string) (home.Project, error) {
	var folders []string
	for _, a := range All() {
		folders = append(folders, a.Facts().Folder)
	}
	return home.Find(dir, folders)
}

// Variables lists the variables whose values a capture holds, beside those about encodings:
// where programs are found, and what any agent tells hooks. One agent may have been started by another.
func Variables() []string {
	names := slices.Clone(environ.Setting)
	for _, a := range All() {
		names = append(names, a.Facts().Variables...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Titles returns the agents' names as people write them.
func Titles() (titles []string) {
	for _, a := range All() {
		titles = append(titles, a.Facts().Title)
	}
	return titles
}

// SameMoment returns an agent's own name for an event, or "". Letter case does not count, and another
// agent's event stands for the one that holds up the same thing.
func SameMoment(facts *agent.Facts, name string) string {
	if _, own := facts.Event(name); own {
		return name
	}
	if i := slices.IndexFunc(facts.EventNames(), func(own string) bool { return strings.EqualFold(own, name) }); i >= 0 {
		return facts.Events[i].Name
	}
	for _, other := range All() {
		for _, gate := range []verdict.Gate{verdict.GateTool, verdict.GatePermission, verdict.GateFeedback, verdict.GatePrompt, verdict.GateStop} {
			if name != "" && strings.EqualFold(other.Facts().EventAt(gate), name) {
				return facts.EventAt(gate)
			}
		}
	}
	return ""
}
