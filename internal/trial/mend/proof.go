package mend

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/trial"
	"hookcap/internal/trial/fire"
)

// A Proof is one call on which a hook did otherwise after a fix than before.
type Proof struct {
	fire.Occurrence
	Call  string // the id of the captured call, or "" for one that is made up
	Under string // the circumstance, such as "in a subfolder", or ""
	Hook  string
	// Before and After are nil where the hook did not run.
	Before, After *trial.Outcome

	weight weight
}

// A weight ranks what the runs before and after an edit can show. The pair with the greatest is the proof.
type weight int

const (
	nothing weight = iota
	runs           // the hook works, and did not
	refuses        // and it objects to the call
	inUse          // either of those, on a call that the agent really made
	harm
	lostRefusal
)

func (p *Proof) harms() bool { return p != nil && p.weight >= harm }

// prove returns the call that shows an edit to work or to do harm, or else why there is none.
// The later edits have been judged, and configs are the settings with all edits made.
func (m *Mender) prove(ctx context.Context, f *Fix, later []*Fix, configs []agent.Config) (proof *Proof, why string, err error) {
	overall := f.compare()
	if overall.harms() {
		return overall, "", nil
	} else if why := f.stillOpen(); why != "" {
		return nil, why, nil
	} else if overall != nil && f.atOnce != nil && !f.atOnce.harms() {
		return f.atOnce, "", nil
	}
	// The edit cured nothing by itself. Either it needed a later one too, or that one did all the work.
	t := f.trials
	for _, other := range later {
		// The calls of a later fix may be the first to reach the hook.
		if other.Status == Proved && slices.ContainsFunc(f.configs, func(c agent.Config) bool { return c.Agent == other.Proof.Agent && f.touched(c) != nil }) &&
			t.hooks[strings.TrimRight(other.Proof.Hook, " ")] {
			t.attempts = slices.Concat(t.attempts, other.attempts)
		}
	}
	if overall == nil && len(t.attempts) == len(f.attempts) {
		return nil, f.doubt(), nil
	}
	if t.after, err = m.measure(ctx, &t, configs); err != nil {
		return nil, "", err
	}
	if f.revived { // the old settings leave the hooks out, so no file need change
		t.before, err = m.measure(ctx, &t, f.configs)
	} else if removal, ok := f.removal(later); !ok {
		return nil, "a later fix changed the same text, so the hook cannot be tried without this one", nil
	} else if failed := removal.apply(); failed != nil {
		return nil, "the hook cannot be tried without it: " + failed.Error(), nil //nolint:nilerr // the fix says why
	} else {
		t.before, err = m.measure(ctx, &t, m.Load())
		err = errors.Join(err, removal.undo())
	}
	if err != nil {
		return nil, "", err
	} else if proof = t.compare(); proof == nil {
		why = "with the other fixes made, the hook answers the same without this one"
	}
	return proof, why, nil
}
