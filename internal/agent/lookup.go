package agent

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// A Searcher is an agent that can find a running hook's entry faster than by Load.
// Every hook call pays for that search.
type Searcher interface {
	// Search yields the configured hooks in batches, the likeliest and the cheapest first.
	Search(project home.Project, args ...string) iter.Seq[[]*settings.Hook]
}

// Lookup returns the entry that a running command came from, or nil. The payload may be
// empty or cut. It is for use inside a hook's process, whose environment tells it more.
// The arguments are those that the agent was started with, as far as they are known.
func Lookup(a Agent, project home.Project, stdin []byte, command capture.Command, args ...string) *capture.Definition {
	// The project's own settings are those of the folder that the agent started in.
	if dir := os.Getenv(a.Facts().ProjectDirVar); filepath.IsAbs(dir) && !files.Same(dir, project.Dir) {
		project.Dir = dir
	}
	batches := func(yield func([]*settings.Hook) bool) { yield(a.Load(project, args...).Hooks) }
	if s, ok := a.(Searcher); ok {
		batches = s.Search(project, args...)
	}
	payload := a.Payload(stdin)
	event, _ := a.Facts().Event(payload.Event())
	q := query{a, project.Dir, event, payload.Get(event.Subject), command}
	for hooks := range batches {
		if hook := q.best(hooks); hook != nil {
			return hook.Definition()
		}
	}
	return nil
}

type query struct {
	agent   Agent
	project string
	event   Event // its Name is "" if it is not known
	subject string
	command capture.Command
}

// best returns the last hook that fits, as that is the one whose fields the agent
// uses. Matchers only choose among several.
func (q query) best(hooks []*settings.Hook) *settings.Hook {
	var fits []*settings.Hook
	for _, h := range slices.Backward(hooks) {
		// The hook is running, so it has got past any switch and any test of trust.
		loads := h.Live() || h.Off == settings.Untrusted || h.Off == settings.Disabled
		if loads && h.IsCommand() && q.isEvent(h) && q.isCommand(h) {
			fits = append(fits, h)
		}
	}
	if len(fits) == 0 {
		return nil
	}
	if len(fits) > 1 && q.subject != "" {
		return fits[max(0, slices.IndexFunc(fits, q.isSubject))]
	}
	return fits[0]
}

func (q query) isEvent(h *settings.Hook) bool {
	return q.event.Name == "" || q.agent.Facts().Gets(h.Event, q.event.Name) || h.File.Scope == settings.Agent && h.Event == q.event.InSubagent
}

func (q query) isSubject(h *settings.Hook) bool {
	matched, _ := q.agent.Matcher(h.Event, h.Matcher).Match(q.subject) // one that fails matches nothing
	return matched
}

func (q query) isCommand(h *settings.Hook) bool {
	same := func(written, running string) bool {
		if runtime.GOOS == "windows" && h.Args == nil {
			// Through a prefix, the text has had "bash " put before a script, and its backslashes halved.
			even := func(text string) string { return strings.ReplaceAll(strings.TrimPrefix(text, "bash "), `\\`, `\`) }
			written, running = even(even(written)), even(running)
		}
		return written == running || strings.Contains(written, "${") && q.expand(h, written) == q.expand(h, running)
	}
	if q.command.Text != "" {
		return h.Args == nil && (same(h.CommandOn(runtime.GOOS), q.command.Text) || h.Filled == q.command.Text)
	}
	return h.Args != nil && slices.EqualFunc(append([]string{h.Command}, h.Args...), q.command.Args, same)
}

// expand fills in the placeholders that an agent may or may not have filled in, and
// evens out the slashes, which it turns for Git Bash.
func (q query) expand(h *settings.Hook, text string) string {
	facts := q.agent.Facts()
	text = strings.ReplaceAll(text, "${env:", "${")
	for _, name := range facts.Placeholders {
		value := os.Getenv(name)
		if name == facts.ProjectDirVar {
			value = cmp.Or(value, q.project)
		} else if slices.Contains(facts.PluginRootVars, name) {
			value = cmp.Or(value, h.File.PluginRoot, filepath.Dir(h.File.Path))
		}
		text = strings.ReplaceAll(text, "${"+name+"}", value)
	}
	return strings.ReplaceAll(text, `\`, "/")
}
