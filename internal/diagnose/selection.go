package diagnose

import (
	"cmp"
	"context"
	"sync"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/verdict"
)

// A Selection is the calls of a source that pass a filter. Each is analyzed once,
// however often the filter, its group and the caller look at it.
type Selection struct {
	Source  *history.Source
	Filter  history.Filter
	Failed  bool // keeps only the calls in which the hook malfunctioned
	Blocked bool // keeps only those whose objection the agent acted on

	disk *script.Disk
}

// Each visits the calls, oldest first. It is an error if the filter's ID fits none or several.
func (s Selection) Each(visit func(*Analysis) error) error { return s.query().Each(grouped(visit)) }

// All returns the calls that Each would visit.
func (s Selection) All() (all []*Analysis, err error) {
	err = s.Each(func(a *Analysis) error {
		all = append(all, a)
		return nil
	})
	return all, err
}

// Follow is like Each, but goes on to visit calls as they end, until ctx does.
// It calls idle whenever it has caught up.
func (s Selection) Follow(ctx context.Context, visit func(*Analysis) error, idle func() error) error {
	return s.query().Follow(ctx, grouped(visit), idle)
}

// Filtered reports whether any call of the source may be left out.
func (s Selection) Filtered() bool { return s.Failed || s.Blocked || !s.Filter.IsZero() }

func (s Selection) query() history.Query[Analysis] {
	q := history.Query[Analysis]{Source: s.Source, Filter: s.Filter, Examine: analyzeAs}
	if !s.Failed && !s.Blocked {
		return q
	}
	warn := sync.OnceFunc(func() {
		s.Source.Warn("--blocked leaves out the calls whose verdict is not known; hookcap list shows them")
	})
	q.Keep = func(a *Analysis) bool {
		if s.Blocked && a.Verdict.Effect == verdict.Unknown {
			warn()
		}
		return (!s.Failed || a.Verdict.Failed()) && (!s.Blocked || a.Verdict.Effect == verdict.Block)
	}
	return q
}

func grouped(visit func(*Analysis) error) history.Visitor[Analysis] {
	return func(a *Analysis, group []*Analysis) error {
		a.Group = group
		return visit(a)
	}
}

// KeepScripts makes [Selection.Findings] read each script once from now on, and not once for each call.
func (s *Selection) KeepScripts() { s.disk = &script.Disk{} }

// Findings diagnoses one of the calls. Only for the user's own does it look at this machine's files.
func (s Selection) Findings(a *Analysis) []finding.Finding {
	if s.Source.Own {
		return s.pointed(a.forRules(cmp.Or(s.disk, &script.Disk{})).Findings())
	}
	return s.pointed(a.Findings())
}

// pointed makes the findings' commands name the source, unless that is the one which they read by default.
func (s Selection) pointed(found []finding.Finding) []finding.Finding {
	for i := range found {
		if found[i].Try.Call != "" && !s.Source.ProjectLog {
			found[i].Try.File = s.Source.Path
		}
	}
	return found
}
