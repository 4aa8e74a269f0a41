package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/files"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/settings"
	"hookcap/internal/swap"
	"hookcap/internal/trial/mend"
)

// mend mends the project's hooks, or those of the one settings file that is named.
func (o *doctorOptions) mend() error {
	owner, calls := o.settingsOf(), o.selection
	if owner == nil && o.file() != "" {
		return errors.New("--fix mends this project's settings and scripts; leave the capture out, or name a settings file")
	}
	calls.files = nil // the project's log has the calls that prove a fix
	if err := calls.open(); err != nil {
		return err
	}
	m := &mend.Mender{Project: calls.project, Hook: o.Filter.Hook}
	m.Load = func() (configs []agent.Config) {
		if owner != nil {
			return []agent.Config{diagnose.ReadLoose(owner, o.file())}
		} else if o.host.Agent != nil {
			return []agent.Config{agent.Load(o.host.Agent, m.Project)}
		}
		for _, known := range agents.All() {
			configs = append(configs, agent.Load(known, m.Project).Heeded())
		}
		return configs
	}
	if o.dryRun {
		if o.fixes = m.Plan(); slices.ContainsFunc(o.fixes, func(f *mend.Fix) bool { return f.Status == mend.Proposed }) {
			defer o.out.Notef("nothing was changed or run; these fixes may bring more faults to light")
		}
		return o.render(render.Mended{Project: m.Project, Fixes: o.fixes})
	}
	if err := calls.Each(func(call *diagnose.Analysis) error { m.Offer(call); return nil }); err != nil {
		return err
	}
	wrapped := wrappedIn(m.Load())
	err := withProgress(func(ctx context.Context, _ *term.Progress) (err error) {
		m.Agree = func(fixes []*mend.Fix) (bool, error) { return o.agree(ctx, m, fixes) }
		o.fixes, err = m.Run(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if len(o.fixes) == 0 {
		o.out.Notef("there is nothing that --fix can mend")
	}
	return cmp.Or(o.render(render.Mended{Project: m.Project, Fixes: o.fixes}), o.recapture(m, wrapped))
}

func (o *doctorOptions) agree(ctx context.Context, m *mend.Mender, fixes []*mend.Fix) (bool, error) {
	page := o.out
	if !o.forPeople() {
		page = page.Aside()
	}
	page.Proposal(m.Project, fixes)
	if err := page.Flush(); err != nil || o.yes {
		return true, err
	}
	if !term.IsTerminal(os.Stdin) {
		return false, errors.New("nothing was changed; agree with --yes")
	}
	// Ctrl-C must end the question, and still let the edits so far be taken back.
	answer := make(chan bool, 1)
	go func() {
		answer <- term.Confirm("Make these edits, and run their hooks to prove them, side effects included?")
	}()
	select {
	case agreed := <-answer:
		return agreed, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// wrappedIn counts the entries that call hookcap, in each file.
func wrappedIn(configs []agent.Config) map[string]int {
	count := map[string]int{}
	for _, c := range configs {
		for _, h := range c.Hooks {
			if h.Wrapped {
				count[h.File.Path]++
			}
		}
	}
	return count
}

// recapture puts hookcap back in front of the entries that a fix has written anew.
func (o *doctorOptions) recapture(m *mend.Mender, before map[string]int) error {
	options := swap.Options{Wait: o.waitFor, Consent: func(asked []swap.Edited) (bool, error) {
		return !slices.ContainsFunc(asked, func(e swap.Edited) bool { return before[e.Path] == 0 }), nil
	}}
	lost := func(c agent.Config) bool {
		now := wrappedIn(m.Load())
		return slices.ContainsFunc(c.Hooks, func(h *settings.Hook) bool { return now[h.File.Path] < before[h.File.Path] })
	}
	for _, swapper := range agents.Swappers() {
		if lost(agent.Load(swapper, m.Project)) && files.Exists(m.Project.Marker()) {
			if _, err := swap.On(context.Background(), swapper, m.Project, options); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(m.Load(), lost) {
		o.out.Notef("a mended hook is no longer captured; run: hookcap on --in-place")
	}
	return nil
}

// mended reports whether a finding is about a call from before a fix for the same fault.
func (o *doctorOptions) mended(found finding.Finding) bool {
	kind := func(rule string) string { return strings.TrimSuffix(strings.TrimSuffix(rule, "-escape"), "-stdin") }
	return found.Call != "" && slices.ContainsFunc(o.fixes, func(f *mend.Fix) bool {
		return f.Kept() && kind(f.Rule) == kind(found.Rule) && phrase.Clip(found.Hook) == f.Hook
	})
}
