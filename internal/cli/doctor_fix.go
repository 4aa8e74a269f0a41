package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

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

// fixing is the flags of doctor --fix, and what it has done.
type fixing struct {
	on, dryRun, yes bool
	fixes           []*mend.Fix
}

func (x *fixing) bind(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&x.on, "fix", false, "mend what can be mended, and prove each fix by running its hooks")
	cmd.Flags().BoolVar(&x.dryRun, "dry-run", false, "with --fix, only show the diff")
	cmd.Flags().BoolVarP(&x.yes, "yes", "y", false, "with --fix, do not ask")
}

// run mends the project's hooks, or those of the one settings file that is named.
func (x *fixing) run(a *app, cmd *cobra.Command, chosen selection, host hostFlag, files []string) error {
	if !x.on && (x.dryRun || x.yes) {
		return errors.New("--dry-run and --yes go with --fix; without it, doctor changes nothing")
	} else if !x.on {
		return nil
	}
	m := &mend.Mender{Hook: chosen.Filter.Hook}
	m.Load = func() (configs []agent.Config) {
		for _, among := range host.among() {
			if config := agent.Load(among, m.Project); host.Agent == nil {
				configs = append(configs, config.Heeded())
			} else {
				configs = append(configs, config)
			}
		}
		return configs
	}
	if len(files) == 1 && diagnose.IsSettings(files[0]) {
		path := files[0]
		m.Load, files = func() []agent.Config {
			return []agent.Config{diagnose.ReadLoose(cmp.Or(host.Agent, agents.OfFile(path)), path)}
		}, nil
	} else if len(files) > 0 {
		return errors.New("--fix mends this project's settings and scripts; leave the capture out, or name a settings file")
	}
	if err := chosen.open(a, cmd, files); err != nil {
		return err
	}
	m.Project = chosen.project
	if x.dryRun {
		if x.fixes = m.Plan(); slices.ContainsFunc(x.fixes, func(f *mend.Fix) bool { return f.Status == mend.Proposed }) {
			defer a.out.Notef("nothing was changed or run; these fixes may bring more faults to light")
		}
		return a.render(render.Mended{Project: m.Project, Fixes: x.fixes})
	}
	if err := chosen.Each(func(call *diagnose.Analysis) error { m.Offer(call); return nil }); err != nil {
		return err
	}
	wrapped := wrappedIn(m.Load())
	err := withProgress(cmd, func(ctx context.Context, _ *term.Progress) (err error) {
		m.Agree = func(fixes []*mend.Fix) (bool, error) { return x.agree(ctx, a, m, fixes) }
		x.fixes, err = m.Run(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if len(x.fixes) == 0 {
		a.out.Notef("there is nothing that --fix can mend")
	}
	return cmp.Or(a.render(render.Mended{Project: m.Project, Fixes: x.fixes}), recapture(cmd.Context(), a, m, wrapped))
}

func (x *fixing) agree(ctx context.Context, a *app, m *mend.Mender, fixes []*mend.Fix) (bool, error) {
	page := a.out
	if a.format.Name != render.Text().Name {
		page = render.NewPage(a.out.Notes)
	}
	page.Proposal(m.Project, fixes)
	if err := page.Flush(); err != nil || x.yes {
		return true, err
	}
	if !term.IsTerminal(os.Stdin) {
		return false, errors.New("nothing was changed; agree with --yes")
	}
	// Ctrl-C must end the question, and still let the edits so far be taken back.
	answer := make(chan bool, 1)
	go func() {
		agreed, _ := term.Confirm("Make these edits, and run their hooks to prove them, side effects included?")
		answer <- agreed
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
func recapture(ctx context.Context, a *app, m *mend.Mender, before map[string]int) error {
	options := swap.Options{Wait: a.waitFor, Consent: func(asked []swap.Edited) (bool, error) {
		return !slices.ContainsFunc(asked, func(e swap.Edited) bool { return before[e.Path] == 0 }), nil
	}}
	lost := func(c agent.Config) bool {
		now := wrappedIn(m.Load())
		return slices.ContainsFunc(c.Hooks, func(h *settings.Hook) bool { return now[h.File.Path] < before[h.File.Path] })
	}
	for _, swapper := range agents.Swappers() {
		if lost(agent.Load(swapper, m.Project)) && files.Exists(m.Project.Marker()) {
			if _, err := swap.On(ctx, swapper, m.Project, options); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(m.Load(), lost) {
		a.out.Notef("a mended hook is no longer captured; run: hookcap on --in-place")
	}
	return nil
}

// covers reports whether a finding is about a call from before a fix for the same fault.
func (x *fixing) covers(found finding.Finding) bool {
	kind := func(rule string) string { return strings.TrimSuffix(strings.TrimSuffix(rule, "-escape"), "-stdin") }
	return found.Call != "" && slices.ContainsFunc(x.fixes, func(f *mend.Fix) bool {
		return f.Kept() && kind(f.Rule) == kind(found.Rule) && phrase.Clip(found.Hook) == f.Hook
	})
}

// open reports whether a fix is still to be made.
func (x *fixing) open() bool {
	return slices.ContainsFunc(x.fixes, func(f *mend.Fix) bool { return !f.Kept() })
}
