package diagnose

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"hookcap/internal/diagnose/rules"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/jsonstr"
	"hookcap/internal/verdict"
)

// An Inquiry chooses the calls that are worth a trace, and then makes findings of their traces.
type Inquiry struct {
	// Chosen holds a few calls of each hook that differ from each other, oldest first.
	Chosen []*Analysis
	Calls  int // that it chose from

	selection Selection
	exam      *exam
	loops     map[[2]string]finding.Finding // by event and command; a loop shows only in all the calls, not in the chosen few
}

// A Rerun is a call that has been run again.
type Rerun struct {
	// Recorded is the call in the capture. Analysis is the same where the hook still ends that way, and else a new run.
	Recorded *Analysis
	*Analysis
	Differs bool // the hook no longer ends as it was recorded to
	// Trace is nil if there is none that counts, and Untraced then says why.
	Trace    *trace.Trace
	Untraced string
	// Again runs the hook once more, with one thing changed.
	Again func(rules.Change) verdict.Verdict
}

// An Inquiry runs at most callsPerHook calls of a hook, and callsPerKind that look alike.
const (
	callsPerHook = 8
	callsPerKind = 3
)

// Inquire reads the selection. With every, it chooses all of its calls.
func (s Selection) Inquire(every bool) (*Inquiry, error) {
	q := &Inquiry{selection: s, exam: newExam(""), loops: map[[2]string]finding.Finding{}}
	byHook := map[[2]string][]*Analysis{}
	kinds := map[*Analysis]string{}
	err := s.Each(func(a *Analysis) error {
		q.Calls++
		key := [2]string{a.Event, a.Command.String()}
		for _, f := range q.exam.history.Examine(a.forRules(q.disk())) {
			if f.Rule == rules.StopLoop && f.Serious() {
				q.loops[key] = f
			}
		}
		if kinds[a] = kindOf(a); every {
			return nil
		}
		byHook[key] = append(byHook[key], a)
		calls := byHook[key]
		if i := leastTelling(calls, kinds); i >= 0 {
			delete(kinds, calls[i])
			byHook[key] = slices.Delete(calls, i, i+1)
		}
		return nil
	})
	q.Chosen = slices.SortedFunc(maps.Keys(kinds), func(a, b *Analysis) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	return q, err
}

func (q *Inquiry) disk() *script.Disk {
	if !q.selection.Source.Own {
		return nil
	}
	return &q.exam.disk
}

// kindOf is equal for calls that ended alike, and whose payloads have the same hazards.
func kindOf(a *Analysis) string {
	p := a.Payload
	text := p.Get(cmp.Or(jsonstr.First(p.Raw, p.Fields.Files...), jsonstr.First(p.Raw, p.Fields.Texts...)))
	return fmt.Sprint(a.Verdict.Outcome(), p.Tool(), len(a.Stdout.Data) > 0, len(a.Stderr.Data) > 0, a.Context.Dir == a.Context.Project,
		len(p.Raw) > 64<<10, strings.ContainsAny(text, `"'\`), strings.ContainsAny(text, "\n;&"), utf8.RuneCountInString(text) < len(text))
}

// leastTelling returns the position of the call to drop, the oldest of the commonest kind, or -1 if there is room for all.
func leastTelling(calls []*Analysis, kinds map[*Analysis]string) int {
	counts, most := map[string]int{}, 0
	for _, a := range calls {
		counts[kinds[a]]++
		most = max(most, counts[kinds[a]])
	}
	if most <= callsPerKind && len(calls) <= callsPerHook {
		return -1
	}
	// Among kinds that are as rare as each other, a failure tells more.
	for _, failed := range []bool{false, true} {
		if i := slices.IndexFunc(calls, func(a *Analysis) bool { return counts[kinds[a]] == most && a.Verdict.Failed() == failed }); i >= 0 {
			return i
		}
	}
	return 0
}

// Findings returns what the reruns show, the gravest first.
func (q *Inquiry) Findings(reruns []*Rerun) []finding.Finding {
	var traced []rules.Call
	e, seen, acted := q.exam, rules.NewHistory(), map[[2]string]bool{}
	key := func(c rules.Call) [2]string { return [2]string{c.Event, c.Command.String()} }
	for _, r := range reruns {
		c := r.forRules(q.disk())
		if r.Again != nil { // it has run here, with the user's consent
			c.Disk = &e.disk
		}
		c.Trace, c.Again, c.Peers = r.Trace, r.Again, nil
		acted[key(c)] = acted[key(c)] || c.Trace == nil || c.Acted() || e.history.Answered(c.Event, c.Command)
		traced = append(traced, c)
	}
	for i, c := range traced {
		for _, peer := range traced {
			if peer.Call != c.Call && bytes.Equal(peer.Stdin.Data, c.Stdin.Data) && key(peer) != key(c) {
				c.Peers = append(c.Peers, peer)
			}
		}
		c.Idle = !acted[key(c)]
		for _, f := range seen.Examine(c) {
			if loop, ok := q.loops[key(c)]; ok && f.Rule == rules.StopLoop {
				f.Severity, f.Consequence, f.Cause = loop.Severity, loop.Consequence, loop.Cause
			}
			if r := reruns[i]; r.Differs && !r.Recorded.Verdict.Failed() && r.Recorded.forRules(q.disk()).ChangedScript() == "" && r.Command.String() == r.Recorded.Command.String() {
				f.Severity = finding.Note
				f.Evidence = append(f.Evidence, finding.Remark("the recorded call ended otherwise, so this may come from what has changed around the hook since"))
			}
			if f.Try.Command == "why" {
				f.Try = finding.Try{}
			}
			e.add(&e.ofCalls, c.Command.String(), f)
		}
	}
	return q.selection.pointed(byCause(e.findings(traced...)))
}
