package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// What the rules share for judging whether a hook did its job.

const (
	refuses lazy.Pattern = exitsWith2 + `|["'](?:deny|block|ask)\\?["']`
	speaks  lazy.Pattern = `additionalContext|systemMessage|updatedInput|ecision\b`
)

// meansToAnswer reports whether the hook's job is to object or to speak, and not to do some work.
func (r *run) meansToAnswer() bool {
	return r.mentions(refuses) || r.mentions(speaks) || r.guards() && len(r.sources()) < 2
}

// onlyApproves reports whether the hook is there to approve some tool calls, and refuses none.
func (r *run) onlyApproves() bool {
	const approves lazy.Pattern = `["'](?:allow|approve)\\?["']`
	return (r.guards() || r.event.Gate == verdict.GatePermission) && r.mentions(approves) && !r.mentions(refuses)
}

// answered reports whether the hook objected, changed the input or said something. "Allow" counts only from a hook that never refuses.
func (r *run) answered(v verdict.Verdict) bool {
	return !v.Failed() && (v.Objects() || v.InputUpdated || v.ResultUpdated || v.ToModel+v.ToUser != "" || v.Effect == verdict.Allow && !r.mentions(refuses))
}

// acted reports whether the hook did its job in a traced call.
func (r *run) acted() bool {
	return r.answered(r.verdict) || r.trace.Worked() && !r.mentions(refuses) && !r.mentions(speaks)
}

// Acted reports whether the hook objected, spoke or did some work in a call that has been traced.
func (c Call) Acted() bool { return newRun(c).acted() }

// passedOver reports whether the hook ended well, and did nothing.
func (r *run) passedOver() bool { return !r.verdict.Failed() && !r.acted() }

// gaveUp reports whether the hook did little more than end after the event at a position of its trace.
func (r *run) gaveUp(at int) bool {
	const handler = 5 // lines that catch an error, log it and exit
	return r.trace.LinesAfter(at) <= handler
}

// later reports whether some event from a position of the trace on passes a test.
func (r *run) later(from int, test func(trace.Event) bool) bool {
	return slices.ContainsFunc(r.trace.Events[from:], test)
}

// wouldAnswer reports whether a change makes the hook object or speak, and a control does not.
// A hook that keeps state may answer any call now and then, so the change is tried twice, and the zero control repeats the call as it was.
func (r *run) wouldAnswer(change, control Change) (v verdict.Verdict, ok bool) {
	if !r.passedOver() || !r.meansToAnswer() {
		return v, false
	}
	v = r.again(change)
	return v, r.answered(v) && r.answered(r.again(change)) && !r.answered(r.again(control))
}

// missed returns an error that leads with the hook's having done nothing.
func (r *run) missed(why, fix string, evidence ...finding.Evidence) *report {
	f := r.fault(why, fix, evidence...)
	if r.verdict.Failed() {
		return f
	}
	checks := r.event.Gate == verdict.GateTool && !r.onlyApproves() || r.guards() && r.mentions(refuses) // most hooks of a prompt only add to it
	if f.Consequence = "the hook did nothing"; checks && r.verdict.Effect == verdict.Proceed {
		f.Consequence = r.verdict.Consequence() + " unchecked"
	}
	return f
}

// proof is the evidence that the hook answered another way to give it the call.
func proof(how string, v verdict.Verdict) finding.Evidence {
	return finding.Quote(how, strings.TrimSuffix(v.Outcome()+": "+phrase.Clip(cmp.Or(v.Reason, v.ToModel, v.ToUser)), ": "))
}

// holds returns a variable's value as evidence.
func holds(name, value string) finding.Evidence {
	return finding.Quote("value", name+" = "+strconv.Quote(phrase.Clip(value)))
}

// slowest adds to a finding the line at which a traced hook spent most of its time.
func (r *run) slowest(f *report) *report {
	if r.trace != nil {
		if e, took := r.trace.Slowest(r.call.Result.Duration); e.Code != "" && took > r.call.Result.Duration/3 {
			f.add(quote("most of the time", fmt.Sprintf("%s:%d: %s", cmp.Or(phrase.BaseName(e.File), "command"), e.Line, e.Code)))
		}
	}
	return f
}
