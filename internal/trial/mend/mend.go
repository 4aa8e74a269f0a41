// Package mend makes the edits that findings carry, and proves each by running its hooks before and after.
//
// One fault can hide another, so the settings are examined afresh after every edit, and the
// edits are judged once no more can be made. A proof is two runs that differ in one edit alone.
package mend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/diagnose"
	"hookcap/internal/finding"
	"hookcap/internal/home"
)

// A Mender mends the hooks of one project.
type Mender struct {
	Project home.Project
	// Load returns the settings as they are now.
	Load func() []agent.Config
	// Hook, if it is set, is part of the command of each hook that may be mended.
	Hook string
	// Agree is shown the fixes that have come to light, and says whether to make them.
	Agree func([]*Fix) (bool, error)

	captured captured
	decided  map[key]*Fix
	names    names
	made     []*Fix // in order, and still in place
}

// A Fix is the edit of one finding, and what became of it.
type Fix struct {
	finding.Finding
	Status Status
	// Why is the reason for the status, where there is no Proof.
	Why string
	// Proof is the call that shows the fix to work, or to do harm.
	Proof *Proof

	change
	trials
}

// A Status says what became of a fix.
type Status string

// The statuses.
const (
	Proposed  Status = "proposed"
	Proved    Status = "proved"
	Unproved  Status = "unproved"
	TakenBack Status = "taken-back"
	NotMade   Status = "not-made"
	Protected Status = "protected" // the file is not the user's to edit
)

// Kept reports whether the edit is in its file.
func (f *Fix) Kept() bool { return f.Status == Proved || f.Status == Unproved }

// Settled reports whether the fix leaves the user nothing to look into.
func (f *Fix) Settled() bool {
	return f.Status == Proved || f.Status == Unproved && f.stillBroken()+f.stillOpen() == ""
}

// A key is the same for a fault before and after other faults are mended.
type key struct{ rule, path, about string }

func keyOf(f finding.Finding) key {
	if f.Hook == "" {
		return key{f.Rule, f.Edit.Path, f.File + f.Detail}
	}
	return key{f.Rule, f.Edit.Path, fmt.Sprint(nameOf(f.Hook), f.Line)}
}

// maxEdits ends a run in which fixes undo each other.
const maxEdits = 2000

// Run returns the fixes in the order in which they came to light. If it fails, or ctx
// ends, it first takes back every edit, as none has been judged yet.
func (m *Mender) Run(ctx context.Context) (fixes []*Fix, err error) {
	m.decided, m.names = map[key]*Fix{}, names{}
	defer func() {
		if err != nil {
			err = errors.Join(err, m.rewind(0, "the run did not reach its end"))
		}
	}()
	for range maxEdits {
		open, fresh := m.survey()
		fixes = append(fixes, fresh...)
		if fresh = slices.DeleteFunc(fresh, func(f *Fix) bool { return f.Status != Proposed }); len(fresh) > 0 {
			agreed, err := m.Agree(fresh)
			if err != nil {
				return fixes, err
			}
			for _, f := range fresh {
				if !agreed {
					f.Status, f.Why = NotMade, "it was not agreed to"
				}
			}
		}
		if i := slices.IndexFunc(open, func(f *Fix) bool { return f.Status == Proposed }); i >= 0 {
			err = m.make(ctx, open[i])
		} else if settled, failed := m.judge(ctx); settled || failed != nil {
			// Another fix has cured what is still proposed, or has been taken back and hides it again.
			return slices.DeleteFunc(fixes, func(f *Fix) bool { return f.Status == Proposed }), failed
		}
		if err != nil {
			return fixes, err
		}
	}
	return fixes, errors.New("the fixes do not come to an end; mend one hook at a time, with --hook")
}

// Plan returns the fixes that can be seen without making any.
func (m *Mender) Plan() []*Fix {
	m.decided = map[key]*Fix{}
	_, fresh := m.survey()
	return fresh
}

// survey returns the fixes that the settings call for now, and those of them that are new.
func (m *Mender) survey() (open, fresh []*Fix) {
	configs := m.Load()
	for _, found := range diagnose.CheckSettings(configs...) {
		if found.Edit == nil || found.Hook != "" && !strings.Contains(found.Hook, m.Hook) || found.Hook == "" && m.Hook != "" {
			continue
		}
		f := m.decided[keyOf(found)]
		switch {
		case slices.Contains(open, f):
			continue
		case f == nil || f.Kept(): // if a fix was kept, this is another hook of that name on the same line
			f = &Fix{Status: Proposed}
			if f.Why = m.owner(configs, found); f.Why != "" {
				f.Status = Protected
			}
			m.decided[keyOf(found)], fresh = f, append(fresh, f)
		case f.Status != Proposed:
			continue
		}
		f.Finding, f.change, f.trials = found, changeOf(found.Edit), trials{configs: configs}
		open = append(open, f)
	}
	return open, fresh
}

// make makes one edit. If the hook then passes a call that it refused, the edit is undone at once, since an agent may be running.
func (m *Mender) make(ctx context.Context, f *Fix) (err error) {
	m.aim(f)
	if f.before, err = m.measure(ctx, &f.trials, f.configs); err != nil {
		return err
	}
	if err := f.apply(); err != nil {
		f.Status, f.Why = NotMade, err.Error()
		return nil //nolint:nilerr // the fix says why, and the others can still be made
	}
	f.Status, m.made = Unproved, append(m.made, f)
	for _, earlier := range m.made {
		earlier.after = nil
	}
	configs := m.Load()
	if why := f.silenced(configs); why != "" {
		return m.rewind(len(m.made)-1, why)
	}
	if slices.ContainsFunc(diagnose.CheckSettings(configs...), func(now finding.Finding) bool {
		return now.Edit != nil && keyOf(now) == keyOf(f.Finding) && now.Hook == f.Hook && now.Cause == f.Cause && now.Fix == f.Fix
	}) {
		return m.rewind(len(m.made)-1, "the fault is still there after it")
	}
	if f.after, err = m.measure(ctx, &f.trials, configs); err != nil {
		return err
	}
	if f.atOnce, f.revived = f.compare(), !f.live(f.configs) && f.live(configs); f.atOnce != nil && f.atOnce.weight == lostRefusal {
		f.Proof = f.atOnce
		return m.rewind(len(m.made)-1, "")
	}
	return nil
}

// judge proves each edit. It takes back the latest that did harm, and reports whether there was none.
func (m *Mender) judge(ctx context.Context) (settled bool, err error) {
	configs := m.Load()
	for i, f := range slices.Backward(m.made) {
		if f.after == nil {
			if f.after, err = m.measure(ctx, &f.trials, configs); err != nil {
				return false, err
			}
		}
		if f.Proof, f.Why, err = m.prove(ctx, f, m.made[i+1:], configs); err != nil {
			return false, err
		}
		switch {
		case f.Proof == nil:
			f.Status = Unproved
		case f.Proof.harms():
			return false, m.rewind(i, "")
		default:
			f.Status = Proved
		}
	}
	return true, nil
}

// rewind undoes the edit at an index and all later ones. The first is taken back for good, and the others may be made again.
func (m *Mender) rewind(from int, why string) (err error) {
	for i, f := range slices.Backward(m.made) {
		if f.after = nil; i < from {
			continue
		}
		if failed := f.undo(); failed != nil {
			f.Status, f.Why = Unproved, "it should be taken back, but "+failed.Error()
			err = cmp.Or(err, fmt.Errorf("the edit of %s cannot be taken back: %w; check that file by hand", f.Edit.Path, failed))
		} else if f.Status, f.Why = TakenBack, why; i > from {
			f.Status, f.Proof = Proposed, nil
		}
	}
	m.made = m.made[:min(from, len(m.made))]
	return err
}
