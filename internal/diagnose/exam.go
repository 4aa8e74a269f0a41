package diagnose

import (
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/diagnose/rules"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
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

	disk         script.Disk
	seen         rules.Sightings
	streaks      map[[2]string]int // by session and command
	ofCalls      tally
	ofSettings   tally
	configured   map[string]bool // the commands in the settings
	settingsFile map[string]bool // the files that were read
}

// AddCall examines a call. With own, it is this machine's, so its scripts are read too.
func (e *Exam) AddCall(a *Analysis, own bool) {
	c := a.forRules(nil)
	if own {
		c.Disk = &e.disk
		e.seen.Note(a.Call, a.Payload)
	}
	c.Streak = e.countStreak(a)
	e.Calls++
	for _, f := range c.Findings() {
		e.add(&e.ofCalls, a.Command.String(), f)
	}
}

func (e *Exam) add(t *tally, about string, f finding.Finding) {
	if f.Hook = phrase.Clip(f.Hook); !t.add(findingKey{f.Rule, about, f.Detail}, f) {
		e.Omitted++
	}
}

// AddSettings examines what a host reads on this machine. It comes after the calls.
func (e *Exam) AddSettings(c agent.Config) { e.addConfig(c, &e.disk) }

func (e *Exam) addConfig(c agent.Config, disk *script.Disk) {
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
	for _, f := range rules.InSettings(c, disk, &e.seen) {
		// A call that shows the fault says more, and the settings add where it is.
		shown := e.ofCalls.byKey[findingKey{f.Rule, f.Hook, ""}]
		if shown == nil || shown.Severity < f.Severity {
			e.add(&e.ofSettings, f.File, f)
		} else if shown.File, shown.Line = f.File, f.Line; shown.Fix == f.Fix {
			shown.Edit = shown.Edit.With(f.Edit)
		}
	}
}

// Findings returns the findings, the most severe first.
func (e *Exam) Findings() []finding.Finding {
	var all []finding.Finding
	for _, key := range e.ofCalls.order {
		f := *e.ofCalls.byKey[key]
		if e.settingsFile[f.File] && !e.configured[key.about] {
			f.Severity = finding.Note
			f.Evidence = append(slices.Clone(f.Evidence), finding.Remark("this is history: the settings no longer hold this command"))
		}
		all = append(all, f)
	}
	for _, key := range e.ofSettings.order {
		all = append(all, *e.ofSettings.byKey[key])
	}
	slices.SortStableFunc(all, finding.GravestFirst)
	return all
}

// A findingKey is shared by the repeats of a finding. It is about a hook's command, or a file.
type findingKey struct{ rule, about, detail string }

// A tally holds findings in the order of their first appearance.
type tally struct {
	byKey map[findingKey]*finding.Finding
	order []findingKey
}

const maxAlsoLines = 10

// add counts a finding, and reports whether there was room. Notes leave room for what matters more.
func (t *tally) add(key findingKey, f finding.Finding) bool {
	earlier := t.byKey[key]
	switch {
	case earlier == nil && (len(t.order) >= MaxFindings || !f.Serious() && len(t.order) >= MaxFindings/2):
		return false
	case earlier == nil:
		if t.byKey == nil {
			t.byKey = map[findingKey]*finding.Finding{}
		}
		t.byKey[key], t.order = &f, append(t.order, key)
	case f.Severity > earlier.Severity, f.Call != "" && f.Severity == earlier.Severity:
		f.Count += earlier.Count
		*earlier = f
	case f.Call != "":
		earlier.Count++
	case f.Shared && (f.Line == earlier.Line || slices.Contains(earlier.AlsoLines, f.Line)):
	default:
		earlier.Edit = earlier.Edit.With(f.Edit)
		if earlier.Count++; f.Line != earlier.Line && len(earlier.AlsoLines) < maxAlsoLines {
			earlier.AlsoLines = append(earlier.AlsoLines, f.Line)
		}
	}
	return true
}

// countStreak returns how many stops in a row the hook has now held back in its session.
func (e *Exam) countStreak(a *Analysis) int {
	if a.Verdict.Occasion.Gate != verdict.GateStop {
		return 0
	}
	p := a.Payload
	key := [2]string{phrase.Clip(p.Get(p.Fields.Session) + p.Get(p.Fields.Subagent)), phrase.Clip(a.Command.String())}
	if a.Verdict.Effect != verdict.Block {
		delete(e.streaks, key)
		return 0
	}
	if e.streaks == nil || len(e.streaks) > maxTracked {
		e.streaks = map[[2]string]int{}
	}
	if !a.Payload.Continuing() {
		e.streaks[key] = 0
	}
	e.streaks[key]++
	return e.streaks[key]
}
