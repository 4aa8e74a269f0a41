package mend

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/jsonstr"
	"hookcap/internal/settings"
	"hookcap/internal/trial"
	"hookcap/internal/trial/fire"
	"hookcap/internal/trial/probe"
)

// trials are the runs that prove a fix.
type trials struct {
	configs       []agent.Config  // as they were before it
	hooks         map[string]bool // the names of those that it touches
	names         names
	attempts      []attempt
	before, after measurement
	// atOnce is what the attempts showed right after the edit, before any later one.
	atOnce *Proof
	// revived is set when the agent ran none of the hooks before the edit, and runs one after it.
	revived bool
}

// An attempt is a payload in a circumstance. It follows the attempt with the same payload and no circumstance.
type attempt struct {
	fire.Occurrence
	call   string // the id of the captured call, or ""
	under  string // the circumstance in words, or ""
	dir    string // where the hooks run, if not in the project's folder
	spaced bool   // the project's path has a space
	aimed  bool   // the circumstance is the one that the fix is for
}

// nameOf returns a name for a hook that outlasts a change to its script's path.
func nameOf(command string) string { return history.HookName(capture.Command{Text: command}) }

// A hook with no script is named after its command, which a fix may change. names maps each new name to the first.
type names map[string]string

func (n names) of(h *settings.Hook) string { return cmp.Or(n[nameOf(h.String())], nameOf(h.String())) }

func samePlace(a, b *settings.Hook) bool {
	return a.File.Path == b.File.Path && a.Event == b.Event && a.Group == b.Group && a.Index == b.Index
}

// captured keeps the latest few calls of each kind: by hook, event, tool and outcome.
type captured struct {
	kinds map[string][]*diagnose.Analysis
	order []string
}

const (
	callsOfAKind = 3
	maxKinds     = 500
	maxCalls     = 12 // for one entry
)

// Offer gives the mender a captured call to prove fixes with. Only its payload is used.
func (m *Mender) Offer(a *diagnose.Analysis) {
	c, kind := &m.captured, fmt.Sprint(a.Host, a.Event, a.Payload.Tool(), nameOf(a.Command.String()), a.Verdict.Outcome())
	if !a.Stdin.Whole() || a.Stdin.Size == 0 || a.Stdin.Size > 1<<20 || c.kinds[kind] == nil && len(c.order) == maxKinds {
		return
	}
	if c.kinds == nil {
		c.kinds = map[string][]*diagnose.Analysis{}
	}
	if c.kinds[kind] == nil {
		c.order = append(c.order, kind)
	}
	a.Group = nil
	c.kinds[kind] = append(c.kinds[kind][max(0, len(c.kinds[kind])+1-callsOfAKind):], a)
}

// aim chooses the hooks that a fix touches, and the calls to try on them.
func (m *Mender) aim(f *Fix) {
	f.hooks, f.names = map[string]bool{}, m.names
	planner, seen := fire.At(m.Project), map[string]bool{}
	for _, c := range f.configs {
		touched := f.touched(c)
		for i, h := range touched {
			if was := touched[slices.IndexFunc(touched, func(was *settings.Hook) bool { return samePlace(was, h) })]; was != h {
				m.names[nameOf(h.String())] = m.names.of(was)
			}
			f.hooks[f.names.of(h)] = true
			selector := planner.Selector(c.Agent, h.Event, h.Matcher, h.If)
			if !h.IsCommand() || selector.Event.DoesTheWork() || h.Off == settings.NoSuchEvent {
				continue
			}
			samples := samplesFor(selector)
			if slices.ContainsFunc(touched[i+1:], func(now *settings.Hook) bool { return samePlace(now, h) && now.Matcher != h.Matcher }) {
				// A sample that was made up to fit a wrong matcher is no call that the agent makes.
				samples = slices.DeleteFunc(samples, func(a attempt) bool { return !slices.Contains(c.Agent.Facts().SampleTools(), a.Tool()) })
			}
			for _, a := range append(m.callsFor(planner, selector, f.names.of(h)), samples...) {
				if key := fmt.Sprint(c.Agent.Facts().Name, a.Event, string(a.Payload)); !seen[key] {
					seen[key] = true
					f.add(a, m.Project)
				}
			}
		}
	}
}

// touched returns an agent's entries that the fix changes, as they were and as they will be.
func (f *Fix) touched(c agent.Config) (hooks []*settings.Hook) {
	edited := func(file *settings.File) bool { return file.Path == f.path }
	i := slices.IndexFunc(c.Files, edited)
	isSettings := slices.ContainsFunc(f.configs, func(c agent.Config) bool { return slices.ContainsFunc(c.Files, edited) })
	if !isSettings && f.Hook != "" { // a script, which other entries may run too
		return slices.DeleteFunc(slices.Clone(c.Hooks), func(h *settings.Hook) bool {
			return h.String() != f.Hook && !strings.Contains(h.String(), filepath.Base(f.path))
		})
	} else if i < 0 && agents.InFolder(c.Agent, filepath.Dir(f.path)) == "" {
		return nil
	}
	scope := settings.Project
	if i >= 0 {
		scope = c.Files[i].Scope
	}
	count := map[string]int{}
	signature := func(h *settings.Hook) string { return fmt.Sprint(h.Identity(), h.Matcher, h.Timeout, h.Off) }
	for _, content := range [][]byte{f.Old, f.New} {
		own := map[string]bool{}
		for _, h := range settings.Parse(c.Agent.Interpret, f.path, scope, content).Hooks {
			if !own[signature(h)] {
				own[signature(h)], hooks = true, append(hooks, h)
				count[signature(h)]++
			}
		}
	}
	return slices.DeleteFunc(hooks, func(h *settings.Hook) bool { return count[signature(h)] == 2 })
}

// callsFor returns the captured calls that an entry would get. Those in which its hook objected or
// failed come first. A hook that is no guard gets only those, because it may have side effects.
func (m *Mender) callsFor(hooks *fire.Range, s trial.Selector, name string) []attempt {
	var telling, others []attempt
	for _, kind := range slices.Backward(m.captured.order) {
		for _, c := range slices.Backward(m.captured.kinds[kind]) {
			if c.Agent != s.Host || !s.Accepts(c.Stdin.Data) {
				continue
			}
			a := attempt{Occurrence: hooks.Captured(c), call: c.ID}
			if dir := c.Context.Dir; dir != m.Project.Dir && files.Within(m.Project.Root, dir) && files.Exists(dir) {
				a.dir = dir
			}
			if nameOf(c.Command.String()) == name && (c.Verdict.Objects() || c.Verdict.Failed()) {
				telling = append(telling, a)
			} else if trial.Guards(s.Event) {
				others = append(others, a)
			}
		}
	}
	return append(telling, others...)[:min(maxCalls, len(telling)+len(others))]
}

func samplesFor(s trial.Selector) (attempts []attempt) {
	for _, payload := range probe.Samples(s) {
		attempts = append(attempts, attempt{Occurrence: fire.Occurrence{Agent: s.Host, Event: s.Event.Name, Payload: payload}})
	}
	return attempts
}

// add adds a payload, first plain and then in the circumstance that it had, or that the fix is for.
func (f *Fix) add(a attempt, project home.Project) {
	facts := a.Agent.Facts()
	switch payload := a.Agent.Payload(a.Payload); {
	case strings.HasPrefix(f.Rule, "codepage-") && a.Page.IsZero():
		if a.Page = codepage.CP932; a.call == "" {
			// That page takes the backslash after each closing bracket for a part of it.
			a.Payload = jsonstr.Edit(a.Payload, jsonstr.First(a.Payload, payload.Fields.Texts...), func(text string) string { return text + "\n# （一時）\"" })
		}
	case f.Rule == "relative-path" && a.dir == "" && !facts.StaysPut && files.Exists(project.Dir, facts.Folder):
		a.dir = filepath.Join(project.Dir, facts.Folder)
	case f.Rule == "path-spaces" && facts.ProjectDirVar != "" && !strings.Contains(project.Dir, " "):
		a.spaced = true
	}
	plain := attempt{Occurrence: a.Occurrence, call: a.call, dir: project.Dir}
	plain.Page = codepage.Page{}
	f.attempts = append(f.attempts, plain)
	switch {
	case !a.Page.IsZero():
		a.under, a.aimed = "under "+a.Page.String(), strings.HasPrefix(f.Rule, "codepage-")
	case a.spaced:
		a.under, a.aimed = "in a project whose path has a space", true
	case a.dir != "":
		a.under, a.aimed = "in a subfolder", f.Rule == "relative-path"
	default:
		return
	}
	f.attempts = append(f.attempts, a)
}

// prepare returns the attempt's conditions, and a function that clears up after it.
func (a attempt) prepare(project home.Project) (conditions []trial.Condition, done func(), err error) {
	if a.dir != "" {
		conditions = append(conditions, trial.Folder(a.dir))
	}
	if a.Page.IsZero() {
		conditions = append(conditions, trial.UTF8())
	}
	if !a.spaced {
		return conditions, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "hookcap-fix-")
	if err != nil {
		return nil, nil, err
	}
	if link := filepath.Join(dir, "my project"); os.Symlink(project.Dir, link) == nil { // without one the fix stays unproved
		conditions = append(conditions, trial.Variable(a.Agent.Facts().ProjectDirVar, link))
	}
	return conditions, func() { _ = os.RemoveAll(dir) }, nil
}
