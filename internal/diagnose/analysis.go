// Package diagnose judges calls and settings. An [Analysis] is all that is made of one
// call, a [Selection] yields the analyses of a capture, and a [Checkup] holds the findings
// of many calls and of the settings. The rules themselves are in package rules.
package diagnose

import (
	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose/rules"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/verdict"
)

// An Analysis is all that hookcap makes of one call.
type Analysis struct {
	*capture.Call
	Agent   agent.Agent
	Payload agent.Payload
	Event   string // "" if neither the payload nor the entry names it
	// Verdict is what the agent made of the call. It counts a block by accident as a
	// failure, which the agent cannot tell from a refusal.
	Verdict verdict.Verdict
	// Group holds the calls that answered the same occurrence of an event, this one
	// included. A [Selection] sets it. It is nil for a lone call.
	Group []*Analysis

	asJudged verdict.Verdict // before any accident is counted
}

// Analyze judges a call, which may be a bare payload. It reads no file.
func Analyze(c *capture.Call) *Analysis { return analyzeAs(c, agents.Of(c)) }

func analyzeAs(c *capture.Call, caller agent.Agent) *Analysis {
	a := &Analysis{Call: c, Agent: caller}
	a.Payload, a.Event = a.Agent.Payload(c.Stdin.Data), agent.EventOf(a.Agent, c)
	if history.Observed(c) {
		a.Verdict = a.Agent.Judge(&capture.Call{Hook: &capture.Definition{}, Context: c.Context, Stdin: c.Stdin, Result: capture.Result{Status: capture.Exited}})
		a.Verdict.State = verdict.Observed
		return a
	}
	if history.PayloadOnly(c) {
		a.Verdict = verdict.Verdict{Effect: verdict.Proceed, State: verdict.NotRun}
		return a
	}
	if flaw := history.FlawOf(c); flaw != history.Sound {
		a.Verdict = verdict.Verdict{Effect: verdict.Unknown, State: [...]verdict.State{history.LinesMissing: verdict.Gapped, history.TextAltered: verdict.Altered}[flaw]}
		return a
	}
	a.asJudged = a.Agent.Judge(c)
	if a.Verdict = a.asJudged; a.Verdict.Effect == verdict.Block && !a.Verdict.Failed() && a.Accident() {
		a.Verdict = a.Verdict.ByAccident()
	}
	return a
}

// Accident reports whether the call's exit 2 is a shell's, an interpreter's or a
// tool's status for an error, and not the hook's own refusal.
func (a *Analysis) Accident() bool { return a.forRules(nil).Accident() }

// Findings returns what the call shows by itself, the gravest first. It reads no
// file, so the result is the same on any machine, and the call may be a stranger's.
func (a *Analysis) Findings() []finding.Finding { return a.forRules(nil).Findings() }

// OwnFindings is like Findings, for a call that was recorded on this machine. It
// also reads the scripts that the hook names, and looks for its programs.
func (a *Analysis) OwnFindings() []finding.Finding { return a.forRules(&script.Disk{}).Findings() }

func (a *Analysis) forRules(disk *script.Disk) rules.Call {
	if history.FlawOf(a.Call) != history.Sound { // the rules would blame the hook for the damage
		return rules.Call{Call: &capture.Call{Result: capture.Result{Status: capture.Exited, StdinClosed: true}}, Agent: a.Agent}
	}
	c := rules.Call{Call: a.Call, Agent: a.Agent, Event: a.Event, Verdict: a.asJudged, Disk: disk}
	for _, peer := range a.Group {
		if peer != a {
			c.Peers = append(c.Peers, rules.Call{Call: peer.Call, Verdict: peer.Verdict})
		}
	}
	return c
}

// Ended reports whether the hook ran to an end, so that its duration means something.
func (a *Analysis) Ended() bool {
	return a.Result.Status == capture.Exited || a.Result.Status == capture.Signaled
}
