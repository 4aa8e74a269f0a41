package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hookcap/internal/trial/fire"
	"hookcap/internal/verdict"
)

// A Status says how a case came out. A greater one matters more.
type Status int

// The statuses.
const (
	Passed Status = iota
	// Unemulated is a case that held, with hooks in languages that have no code page to emulate.
	Unemulated
	Unchecked // the case held as far as it was examined, which was not fully
	Unmet
	Malfunction
)

// An Outcome is how one case went.
type Outcome struct {
	*Case
	Status Status
	// Got is the result of the first of the case's calls that has that status.
	Got *fire.Result
	// Explain is the hookcap command that shows more of that call.
	Explain []string
	Doubt   string // what was not examined
	Took    time.Duration
	// Updated is set once the case has been rewritten to expect what it got.
	Updated bool

	all []*fire.Result
}

// Failed reports whether the case fails.
func (o *Outcome) Failed() bool { return o.Status >= Unmet && !o.Updated }

// Heard reports whether the words that the case wants reached the model or the user.
func (c *Case) Heard(r *fire.Result) bool {
	return strings.Contains(r.Verdict.ToModel, c.Says) || strings.Contains(r.Verdict.ToUser, c.Says)
}

// Complete returns an error if a case does not say what it expects.
func (s *Suite) Complete() error {
	for _, c := range s.Cases {
		if c.Expect == "" {
			return c.errorAt("", fmt.Errorf("this case expects nothing; add expect: %s, or let hookcap test --update add it", verdict.Block))
		}
	}
	return nil
}

// Check fires the case's calls, one after another.
func (c *Case) Check(ctx context.Context, r *fire.Range) (*Outcome, error) {
	o, start := &Outcome{Case: c}, time.Now()
	for _, call := range c.calls {
		got, err := r.Fire(ctx, call.Occurrence)
		if err != nil {
			return nil, c.errorAt("", err)
		}
		if status, doubt := c.judge(r, got); o.Got == nil || status > o.Status {
			o.Status, o.Doubt, o.Got, o.Explain = status, doubt, got, call.explaining(got)
		}
		o.all = append(o.all, got)
	}
	o.Took = time.Since(start)
	return o, nil
}

// explaining returns the command that shows more of a result. A replay would run the recorded command, so
// if today's settings do not, it is the command that says which hooks fire.
func (c call) explaining(got *fire.Result) []string {
	if c.recorded == nil || slices.ContainsFunc(got.Ran, func(run fire.Run) bool {
		return c.recorded.Redacted || run.Command.String() == c.recorded.Command.String()
	}) {
		return c.explain
	}
	explain := []string{"doctor", "--host", got.Agent.Facts().Name, "--event", got.Event}
	if got.Tool() != "" {
		explain = append(explain, "--tool", got.Tool())
	}
	return explain
}

func (c *Case) judge(r *fire.Range, got *fire.Result) (status Status, doubt string) {
	switch {
	case got.Broken():
		return Malfunction, ""
	case len(got.Unexamined) > 0 && got.Verdict.Effect != verdict.Block: // no other hook can undo a block
		return Unchecked, got.Unexamined[0].Why
	case got.Stopped, got.Obstacle != "" && got.Verdict.Effect != verdict.Block:
		status, doubt = Unchecked, got.Obstacle
	case !r.Armed(got.Agent):
		status, doubt = Unchecked, got.Agent.Facts().Title+" runs no hook in this project; hookcap doctor may say why"
	}
	for _, run := range got.Ran {
		if !run.Faithful() && status < Unchecked {
			if status, doubt = Unchecked, fmt.Sprintf("%s was not emulated: %v", got.Page, run.Emulation.Obstacle); run.OtherLanguage() {
				status = Unemulated
			}
		}
	}
	if got.Verdict.Effect != c.Expect || !c.Heard(got) {
		return Unmet, doubt
	}
	if status == Unemulated && slices.ContainsFunc(got.Ran, func(run fire.Run) bool { return run.Faithful() }) {
		return Passed, doubt
	}
	return status, doubt
}

// Conclusive reports whether enough was checked for a pass, if no case has failed.
func Conclusive(outcomes []*Outcome) bool {
	return !slices.ContainsFunc(outcomes, func(o *Outcome) bool { return o.Status == Unchecked }) &&
		slices.ContainsFunc(outcomes, func(o *Outcome) bool { return o.Status == Passed || o.Updated })
}
