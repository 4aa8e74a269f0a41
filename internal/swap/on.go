package swap

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// Options adjust [On].
type Options struct {
	// InPlace allows entries to be rewritten in files other than the user's local one.
	InPlace bool
	// Consent, if set, is asked for InPlace when some hooks need it, with the files that it would edit.
	Consent func([]Edited) (bool, error)
	Wait    Waiter
	// Observe adds a hook that does nothing to each event that has none, so that its payloads are recorded.
	Observe bool
}

// A Waiter passes the time that a running agent needs to load an edit.
type Waiter func(a agent.Agent, loadTime time.Duration)

// An Edited file is one that a swap changes.
type Edited struct {
	Path string
	// Shared is set when other projects load it too.
	Shared bool
	// Tracked is set when git tracks it, and Unignored when "git add ." would start to.
	Tracked, Unignored bool
	// KeptBy is the running agent that may go on using its copy until it restarts, or nil.
	KeptBy agent.Agent
}

// A Result says what [On] did.
type Result struct {
	Status
	Edited []Edited
	Chains string // the user's own prefix, which commands still go through
	// Live is set when the agent is running, and has had the time to load the edits.
	Live bool
	// Others are the agents that have hooks here too, which this swap leaves alone.
	Others []Other
}

// An Other is an agent, and the number of its hooks.
type Other struct {
	Agent agent.Agent
	Hooks int
}

// On turns capture on, or brings it up to date with the settings. It edits nothing
// if a settings file does not parse.
func On(ctx context.Context, a agent.Swapper, project home.Project, options Options) (Result, error) {
	// A prefix that the agent can no longer start comes out first.
	if s := newSurvey(a, project); s.hiddenShim() != "" {
		if _, err := Off(ctx, project, options.Wait); err != nil {
			return Result{}, err
		}
	}
	result, edited, err := swapIn(ctx, a, project, options)
	if asked := result.needingConsent(ctx); err == nil && len(asked) > 0 && options.Consent != nil {
		if options.InPlace, err = options.Consent(asked); options.InPlace {
			var more []string
			result, more, err = swapIn(ctx, a, project, options)
			edited = slices.Compact(slices.Sorted(slices.Values(append(edited, more...))))
		}
	}
	if err != nil {
		return Result{}, err
	}
	result.Live = len(edited) > 0 && a.Running(project)
	for _, path := range edited {
		e := Edited{Path: path, Tracked: tracked(ctx, path), Unignored: unignored(ctx, path), KeptBy: keptBy(project, path, a)}
		e.Shared = slices.ContainsFunc(result.Hooks, func(h Hook) bool { return h.File.Path == path && h.Shared })
		result.Edited = append(result.Edited, e)
	}
	waitToLoad(a, project, edited, options.Wait)
	for _, other := range agents.All() {
		own := slices.DeleteFunc(other.Load(project).Hooks, func(h *settings.Hook) bool { return h.File.Borrowed || h.Wrapped })
		if other != a && len(own) > 0 && !slices.Contains(turnedOn(project), other) {
			result.Others = append(result.Others, Other{other, len(own)})
		}
	}
	return result, nil
}

// waitToLoad gives an agent that is running the time to load the edits of some files.
func waitToLoad(a agent.Swapper, project home.Project, edited []string, wait Waiter) {
	var loadTime time.Duration
	for _, path := range edited {
		loadTime = max(loadTime, a.LoadTime(path))
	}
	if loadTime > 0 && a.Running(project) {
		wait(a, loadTime)
	}
}

// keptBy returns the agent among some that is running and does not load a file again, or nil.
func keptBy(project home.Project, path string, among ...agent.Swapper) agent.Agent {
	for _, a := range among {
		if a.LoadTime(path) == 0 && a.Running(project) {
			return a
		}
	}
	return nil
}

func (s Status) needingConsent(ctx context.Context) (asked []Edited) {
	for _, h := range s.Hooks {
		if h.NeedsConsent && !slices.ContainsFunc(asked, func(e Edited) bool { return e.Path == h.File.Path }) {
			asked = append(asked, Edited{Path: h.File.Path, Shared: h.Shared, Tracked: tracked(ctx, h.File.Path)})
		}
	}
	return asked
}

// swapIn makes the edits under the lock, and returns the files that changed.
func swapIn(ctx context.Context, a agent.Swapper, project home.Project, options Options) (result Result, edited []string, err error) {
	unlock, err := lock(ctx)
	if err != nil {
		return result, nil, err
	}
	defer unlock()
	saved, err := readState(project.State)
	if err != nil {
		return result, nil, err
	}
	// An Off that was killed may have left its interim value, which would pass for the user's own prefix.
	for i, r := range saved.Files {
		if r.Interim != nil {
			if _, err := finishPrefix(r); err != nil {
				return result, nil, err
			}
			saved.Files[i] = record{Path: r.Path}
		}
	}
	s := newSurvey(a, project)
	if err := s.refusal(); err != nil {
		return result, nil, err
	}
	if options.Observe && s.noPrefix != "" {
		return result, nil, fmt.Errorf("no event can be observed, because %s; leave out --observe", s.noPrefix)
	}
	if saved.Binary, err = lastingBinary(); err != nil {
		return result, nil, err
	}
	if s.noPrefix == "" {
		result.Chains = s.prefix.earlier(s.Config)
	}
	if edited, err = s.apply(&saved, options, result.Chains); err != nil {
		if len(edited) > 0 {
			err = fmt.Errorf("%w; `hookcap off` undoes the edits made so far", err)
		}
		return result, nil, err
	}
	result.Status = newSurvey(a, project).status(options.InPlace)
	return result, edited, nil
}

// refusal names the settings files that cannot be made out, and those that the
// agent would not take the prefix from.
func (s *survey) refusal() error {
	var errs []error
	for _, f := range s.Files {
		p, dropped := f.Fatal()
		unparsed := slices.Contains([]settings.Kind{settings.Unreadable, settings.Syntax, settings.Comment, settings.TrailingComma, settings.UTF16}, p.Kind)
		if dropped && !f.Borrowed && (f.Scope == settings.Local || unparsed && (f.Scope == settings.User || f.Scope == settings.Project)) {
			errs = append(errs, fmt.Errorf("%s:%d:%d: %s; %s; mend it and try again (nothing was changed)", f.Path, p.Line, p.Column, p.Message, p.Consequence(s.agent.Facts().Title)))
		} else if f.Scope == settings.Local && !f.Borrowed && !f.Editable() {
			errs = append(errs, fmt.Errorf("%s is saved as UTF-16, which hookcap does not edit; save it as UTF-8, or use hookcap run (nothing was changed)", f.Path))
		}
	}
	return errors.Join(errs...)
}

// Futile reports that the agent runs hooks here, and that none of them is captured.
func (r Result) Futile() bool {
	running, captured := r.Count()
	return running > 0 && captured == 0
}
