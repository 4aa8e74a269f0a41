package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/trial/trace"
)

func newWhyCommand(a *app) *cobra.Command {
	var r running
	cmd := &cobra.Command{
		Use:   "why [FILE] [-- PROGRAM [ARG...]]",
		Short: "Run captured calls under a trace, and name the cause of a fault",
		Long: `Run captured calls again under a trace, and say why a hook did not do its job:
an error that it hid, a line that ended it early, a key that the payload lacks,
a test that can never match. Where it finds no fault, it shows which way the
hook went. It traces bash and sh, Python and Node, and edits no file.

It picks a few telling calls of each hook, those that ended well included. With
--id or --last it runs each chosen call. Hooks really run, side effects and all.

Exit status: 0 at most notes, 1 warnings or errors, 125 no call could be traced.`,
		Example: `  hookcap why
  hookcap why --hook guard.py
  hookcap why --id 3f9a1c
  hookcap why payload.json -- python3 guard.py`,
		RunE: body(r.why),
	}
	r.bind(a, cmd)
	a.formatFlag(cmd)
	a.jsonFlag(cmd, "print one JSON object for each finding, and for each call")
	return cmd
}

func (r *running) why() error {
	if err := r.open(); err != nil {
		return err
	}
	named := r.Filter.IDs != nil
	inquiry, err := r.Inquire(named || r.Filter.Last > 0)
	if err != nil {
		return err
	} else if inquiry.Calls == 0 {
		return r.errNone()
	}
	jobs, err := r.planner().Jobs(inquiry.Chosen...)
	if err != nil {
		return err
	}
	if err := r.confirm(jobs); err != nil {
		return err
	}
	report := render.Why{Calls: inquiry.Calls}
	if err := withProgress(func(ctx context.Context, progress *term.Progress) error {
		for i, job := range jobs {
			progress.Set(i, len(jobs), history.HookName(job.Target.Command))
			rerun, err := trace.Rerun(ctx, job, named)
			if err != nil {
				return err
			}
			report.Reruns = append(report.Reruns, rerun)
		}
		report.Found = inquiry.Findings(report.Reruns)
		return ctx.Err()
	}); err != nil {
		return err
	}
	switch err := r.render(report); {
	case err != nil:
		return err
	case slices.ContainsFunc(report.Found, finding.Finding.Serious):
		r.carryOn("check a fix on the same calls", "why")
		return errFindings
	case !slices.ContainsFunc(report.Reruns, func(r *diagnose.Rerun) bool { return r.Trace != nil }):
		return errors.New("no call could be traced, so nothing is known of the way that the hook went")
	}
	r.carryOn(probePurpose, "probe")
	return nil
}
