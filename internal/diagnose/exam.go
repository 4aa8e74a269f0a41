package diagnose

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/finding"
	"hookcap/internal/verdict"
)

// MaxFindings bounds the different findings of an Exam's calls, and those of its settings.
const MaxFindings = 500

// maxTracked bounds each table that an Exam keeps about calls.
const maxTracked = 1000

// An Exam gathers the findings of any number of calls, in bounded memory, and then
// those of the settings. It reports a repeated finding once. Its zero value is ready.
type Exam struct {
	// Calls and Hooks count what was examined, and Omitted the findings past MaxFindings.
	Calls, Hooks, Omitted int

	disk         disk
	seen         sightings
	streaks      map[[2]string]int // by session and command
	ofCalls      tally
	ofSettings   tally
	configured   map[string]bool // the commands in the settings
	settingsFile map[string]bool // the files that were read
}

// sightings is what the user's own calls show about the hooks' real setting.
type sightings struct {
	path      string          // the latest PATH
	variables map[string]bool // that a hook has had
	events    map[string]bool
	fields    map[string]bool // that a payload has had, at the top or in tool_input
}

// AddCall examines a call. With own, it is this machine's, as for OwnCall.
func (e *Exam) AddCall(a *Analysis, own bool) {
	c := a.Call
	var d *disk
	if own {
		d = &e.disk
		e.seen.note(c)
	}
	r := a.run(d)
	r.streak = e.countStreak(r)
	e.Calls++
	for _, f := range r.findings() {
		if f.Hook = clip(f.Hook); !e.ofCalls.add(findingKey{f.Rule, c.Command.String(), f.detail}, f) {
			e.Omitted++
		}
	}
}

func (s *sightings) note(c *capture.Call) {
	if s.variables == nil {
		s.variables, s.events, s.fields = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	s.path = cmp.Or(c.Context.Env["PATH"], s.path)
	for _, name := range c.Context.EnvNames {
		remember(s.variables, name)
	}
	for name := range c.Context.Env {
		remember(s.variables, name)
	}
	if len(c.Stdin.Data) < 64<<10 { // a larger payload has no other fields
		remember(s.events, gjson.GetBytes(c.Stdin.Data, "hook_event_name").String())
		gjson.ParseBytes(c.Stdin.Data).ForEach(func(key, _ gjson.Result) bool {
			remember(s.fields, key.Str)
			return true
		})
		gjson.GetBytes(c.Stdin.Data, "tool_input").ForEach(func(key, _ gjson.Result) bool {
			remember(s.fields, "tool_input."+key.Str)
			return true
		})
	}
}

func remember(set map[string]bool, name string) {
	if !set[name] && len(set) < maxTracked {
		set[clip(name)] = true
	}
}

// AddSettings examines what a host reads on this machine. It comes after the calls.
func (e *Exam) AddSettings(c agent.Config) { e.addConfig(newConfig(c, &e.disk, &e.seen)) }

func (e *Exam) addConfig(c *config) {
	if e.configured == nil {
		e.configured, e.settingsFile = map[string]bool{}, map[string]bool{}
	}
	for _, file := range c.Files {
		e.settingsFile[file.Path] = !file.Dropped
	}
	for _, entry := range c.Hooks {
		e.configured[entry.String()], e.configured[entry.CommandWindows] = true, true
	}
	e.Hooks += len(c.Hooks)
	for _, rule := range rules {
		if check, ok := rule.check.(configRule); ok {
			for _, f := range check.checkConfig(c) {
				e.addStatic(rule.id, f)
			}
		}
		if check, ok := rule.check.(hookRule); ok {
			for _, h := range c.hooks {
				for _, f := range check.checkHook(h) {
					if f.Hook = h.name(); f.File == "" {
						f.File, f.Line = h.entry.File.Path, h.entry.Line
					}
					e.addStatic(rule.id, f)
				}
			}
		}
	}
}

func (e *Exam) addStatic(rule string, f Finding) {
	f.Rule, f.Count = rule, 1
	// A call that shows the fault says more, and the settings add where it is.
	if shown := e.ofCalls.byKey[findingKey{rule, f.Hook, ""}]; shown != nil && shown.Severity.rank() >= f.Severity.rank() {
		shown.File, shown.Line = f.File, f.Line
		return
	}
	if f.Hook = clip(f.Hook); !e.ofSettings.add(findingKey{rule, f.File, f.detail}, f) {
		e.Omitted++
	}
}

// Findings returns the findings, the most severe first.
func (e *Exam) Findings() []finding.Finding {
	var all []Finding
	for _, key := range e.ofCalls.order {
		f := *e.ofCalls.byKey[key]
		if e.settingsFile[f.File] && !e.configured[key.about] {
			f.Severity = Note
			f.Evidence = append(slices.Clone(f.Evidence), "this is history: the settings no longer hold this command")
		}
		all = append(all, f)
	}
	for _, key := range e.ofSettings.order {
		all = append(all, *e.ofSettings.byKey[key])
	}
	slices.SortStableFunc(all, bySeverity)
	return public(all)
}

// A findingKey is shared by the repeats of a finding. It is about a hook's command, or a file.
type findingKey struct{ rule, about, detail string }

// A tally holds findings in the order of their first appearance.
type tally struct {
	byKey map[findingKey]*Finding
	order []findingKey
}

const maxAlsoLines = 10

// add counts a finding, and reports whether there was room. Notes leave room for what matters more.
func (t *tally) add(key findingKey, f Finding) bool {
	earlier := t.byKey[key]
	switch {
	case earlier == nil && (len(t.order) >= MaxFindings || !f.Serious() && len(t.order) >= MaxFindings/2):
		return false
	case earlier == nil:
		if t.byKey == nil {
			t.byKey = map[findingKey]*Finding{}
		}
		t.byKey[key], t.order = &f, append(t.order, key)
	case f.Severity.rank() > earlier.Severity.rank(), f.Call != "" && f.Severity == earlier.Severity:
		f.Count += earlier.Count
		*earlier = f
	case f.Call != "":
		earlier.Count++
	case f.shared && (f.Line == earlier.Line || slices.Contains(earlier.AlsoLines, f.Line)):
	default:
		if earlier.Count++; f.Line != earlier.Line && len(earlier.AlsoLines) < maxAlsoLines {
			earlier.AlsoLines = append(earlier.AlsoLines, f.Line)
		}
	}
	return true
}

// countStreak returns how many stops in a row the hook has now held back in its session.
func (e *Exam) countStreak(r *run) int {
	if r.event.Gate != verdict.GateStop {
		return 0
	}
	key := [2]string{clip(gjson.GetBytes(r.call.Stdin.Data, "session_id").String() + gjson.GetBytes(r.call.Stdin.Data, "agent_id").String()), clip(r.call.Command.String())}
	if r.verdict.Effect != verdict.Block {
		delete(e.streaks, key)
		return 0
	}
	if e.streaks == nil || len(e.streaks) > maxTracked {
		e.streaks = map[[2]string]int{}
	}
	if !r.continuing() {
		e.streaks[key] = 0
	}
	e.streaks[key]++
	return e.streaks[key]
}
