package diagnose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose/rules"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// MaxFindings bounds the different findings of a checkup's calls, and those of its settings.
const MaxFindings = 500

// An exam gathers the findings of any number of calls, in bounded memory, and then
// those of the settings. It reports a repeated finding once.
type exam struct {
	Checkup // its counts

	disk         script.Disk
	seen         *rules.Sightings
	history      *rules.History
	hookFilter   string
	ofCalls      tally
	ofSettings   tally
	callers      map[agent.Agent]bool // the agents that made the calls
	named        map[findingKey]bool  // the faults of settings, by their places
	configured   map[string]bool      // the commands in the settings
	settingsFile map[string]bool      // the files that were read
}

func newExam(hookFilter string) *exam {
	return &exam{
		seen: rules.NewSightings(), history: rules.NewHistory(), hookFilter: hookFilter,
		callers: map[agent.Agent]bool{}, named: map[findingKey]bool{}, configured: map[string]bool{}, settingsFile: map[string]bool{},
	}
}

// addCall examines a call. With own, it is this machine's, so its scripts are read too.
func (e *exam) addCall(a *Analysis, own bool) {
	c := a.forRules(nil)
	if own {
		c.Disk = &e.disk
		e.seen.Note(a.Call, a.Payload)
	}
	if slices.Contains(agents.All(), a.Agent) {
		e.callers[a.Agent] = true
	}
	e.Calls++
	for _, f := range e.history.Examine(c) {
		if changed := c.ChangedScript(); changed != "" {
			f = asHistory(f, phrase.BaseName(changed)+" has been edited since; hookcap why runs the call again")
		}
		e.add(&e.ofCalls, a.Command.String(), f)
	}
}

func (e *exam) add(t *tally, about string, f finding.Finding) {
	if f.Hook = phrase.Clip(f.Hook); !t.add(findingKey{f.Rule, about, f.Detail}, f) {
		e.Omitted++
	}
}

// addSettings examines what a host reads. It comes after the calls. The disk is nil for another machine's settings.
func (e *exam) addSettings(c agent.Config, disk *script.Disk) {
	// A borrowed file that was already examined for its own agent is checked only for the faults that this agent adds.
	examined := func(f *settings.File) bool {
		_, seen := e.settingsFile[f.Path]
		return seen && f.Borrowed
	}
	var found []finding.Finding
	for _, f := range rules.UnderGuest(c.Only(examined), disk, e.seen) {
		if !e.named[findingKey{f.Rule, f.File, strconv.Itoa(f.Line)}] {
			found = append(found, rules.AsOtherAgent(c.Agent, f))
		}
	}
	c = c.Only(func(f *settings.File) bool { return !examined(f) })
	for _, file := range c.Files {
		e.settingsFile[file.Path] = !file.Dropped
	}
	for _, entry := range c.Hooks {
		e.configured[entry.String()], e.configured[entry.CommandWindows], e.configured[entry.Filled] = true, true, true
	}
	e.Hooks += len(c.Hooks)
	for _, f := range append(rules.InSettings(c, disk, e.seen), found...) {
		if f.Serious() && f.Rule != rules.OtherAgent {
			e.named[findingKey{f.Rule, f.File, strconv.Itoa(f.Line)}] = true
		}
		if f.Hook != "" && !strings.Contains(f.Hook, e.hookFilter) {
			continue
		}
		if f.Rule == rules.OtherAgent && slices.ContainsFunc(e.ofCalls.order, func(key findingKey) bool { return key.about == f.Hook && e.ofCalls.byKey[key].Fix == f.Fix }) {
			continue // a call has shown it, under its own rule
		}
		// Where a call has shown the same fault, keep its finding, which has the evidence, and add the entry's place and edit.
		shown := e.ofCalls.byKey[findingKey{f.Rule, f.Hook, ""}]
		if shown == nil || shown.Severity < f.Severity && (!shown.Serious() || shown.Fix != f.Fix) {
			e.add(&e.ofSettings, f.File, f)
		} else if shown.File, shown.Line = f.File, f.Line; shown.Fix == f.Fix {
			shown.Edit, shown.Severity = shown.Edit.With(f.Edit), max(shown.Severity, f.Severity)
		}
	}
}

// findings returns the findings, the most severe first. It comes last. Traced are some of the calls.
func (e *exam) findings(traced ...rules.Call) (all []finding.Finding) {
	for _, f := range e.history.Findings(traced...) {
		e.add(&e.ofCalls, f.Hook, f)
	}
	for _, key := range e.ofCalls.order {
		f := *e.ofCalls.byKey[key]
		if e.settingsFile[f.File] && !e.configured[key.about] {
			f = asHistory(f, "the settings no longer hold this command")
		}
		all = append(all, f)
	}
	for _, key := range e.ofSettings.order {
		all = append(all, *e.ofSettings.byKey[key])
	}
	slices.SortStableFunc(all, finding.GravestFirst)
	return all
}

func asHistory(f finding.Finding, why string) finding.Finding {
	f.Severity, f.Evidence = finding.Note, append(slices.Clone(f.Evidence), finding.Remark("this is history: "+why))
	return f
}

// byCause makes one finding of those that say the same about different hooks or files.
func byCause(all []finding.Finding) (kept []finding.Finding) {
	type words struct {
		rule, consequence, cause, fix string
		severity                      finding.Severity
		ofCall                        bool
	}
	first := map[words]int{}
	for _, f := range all {
		key := words{f.Rule, f.Consequence, f.Cause, f.Fix, f.Severity, f.Call != ""}
		if f.Entry != "" {
			key.fix = "" // it is one correction, made to each hook's own command
		}
		i, repeated := first[key]
		// A picture or a vague cause belongs to its own place.
		if !repeated || f.Damage != nil || f.Vague && f.Entry == "" {
			first[key], kept = len(kept), append(kept, f)
			continue
		}
		kept[i].Count, kept[i].Edit = kept[i].Count+f.Count, cmp.Or(kept[i].Edit, f.Edit)
		kept[i].Also = append(kept[i].Also, finding.Place{File: f.File, Line: f.Line, Hook: f.Hook})
		for _, line := range f.AlsoLines {
			kept[i].Also = append(kept[i].Also, finding.Place{File: f.File, Line: line})
		}
	}
	return kept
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
