package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/export"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
)

type exportOptions struct {
	writing
	page             pageFlag
	keep             []string
	noRedact, verify bool
	masking          *export.Export // nil with noRedact
}

func newExportCommand(a *app) *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export [FILE] -o OUT [-- PROGRAM [ARG...]]",
		Short: "Write calls to a masked file for a bug report",
		Long: `Write the chosen calls to a file for a bug report, with their private text
masked. The filler is damaged by code pages just as the text was, so such bugs
still reproduce. An OUT that ends in .md gets a summary to paste into an issue.
One in .html gets the page of hookcap view. GitHub accepts .log files.

Export checks that verdicts and findings survive the masking. A guard's keyword
does not survive it: --keep spares one. --verify replays the masked file from
another folder with another home, and says what is missing if the bug is gone.
Lengths, layout, and event and tool names stay visible, so read the file before
you share it.

Exit status: 0 written, 1 written but a recipient will not see the bug, 125 not
written.`,
		Example: `  hookcap export --id b27e -o report.log
  hookcap export --failed --last 1 -o issue.md
  hookcap export --since 10m -o report.html
  hookcap export -o report.log --keep 'rm -rf' --verify --codepage cp932
  hookcap export -o report.log --keep tool_input.command --keep hook.stderr`,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(a, cmd) },
	}
	o.page.bind(cmd, "verify, and reproduce in a summary, under this Windows code page")
	o.bind(cmd, "write to `OUT`; - is stdout, a name in .md gets a summary, and one in .html a page")
	flags := cmd.Flags()
	flags.StringArrayVar(&o.keep, "keep", nil, "do not mask this `WORD`, JSON path or field; may be repeated")
	flags.BoolVar(&o.noRedact, "no-redact", false, "mask nothing")
	flags.BoolVar(&o.verify, "verify", false, "replay the masked file as a recipient would, in a copy of the project")
	return cmd
}

func (o *exportOptions) markdown() bool { return strings.EqualFold(filepath.Ext(o.output), ".md") }

func (o *exportOptions) run(a *app, cmd *cobra.Command) error {
	switch {
	case o.noRedact && (o.verify || len(o.keep) > 0):
		return errors.New("--no-redact masks nothing, so there is nothing to --keep or --verify; leave one out")
	case !o.verify && len(o.program) > 0:
		return errors.New("a PROGRAM is only run to verify the export; add --verify")
	case !o.verify && o.page.given() && !o.markdown() && !o.html():
		return errors.New("the filler suits every code page, and --codepage only names one to check under; add --verify")
	case slices.Contains(o.keep, ""):
		return errors.New("--keep is empty; give it a word, or a path such as tool_input.command")
	}
	if err := o.prepare(a, cmd); err != nil {
		return err
	}
	if !o.noRedact {
		o.masking = export.New(o.keep)
	}
	write := o.writeAll
	if o.html() {
		write = o.writeHTML
	} else if o.markdown() || o.verify {
		write = o.writeFew
	}
	calls, size, err := write(a, cmd)
	if err != nil {
		return err
	}
	say := o.messages(a)
	say.Exported(o.output, calls, size, o.masking)
	if o.output != "-" && !o.markdown() && !o.html() {
		a.suggest("see it as the recipient will", "show", o.output)
	}
	if err := say.Flush(); err != nil || o.noRedact || len(o.masking.Losses) == 0 {
		return err
	}
	return errFindings
}

func (o *exportOptions) mask(c *diagnose.Analysis) *diagnose.Analysis {
	if o.noRedact {
		return c
	}
	return o.masking.Mask(c)
}

// writeAll holds one call at a time, so a log of any length can be exported.
func (o *exportOptions) writeAll(a *app, cmd *cobra.Command) (calls int, size int64, err error) {
	err = o.write(a, func(w io.Writer) error {
		log := export.NewLog(w)
		err := o.stream(cmd, "written", o.output != "-" || a.out.Width == 0, func(c *diagnose.Analysis) error { return log.Add(o.mask(c)) })
		if err == nil {
			err = log.Close()
		}
		calls, size = log.Calls, log.Size
		return err
	})
	return calls, size, err
}

// writeFew has all the calls at hand before it writes: those of a summary, or those to verify.
func (o *exportOptions) writeFew(a *app, cmd *cobra.Command) (calls int, size int64, err error) {
	var sample export.Sample
	if o.markdown() {
		err = o.stream(cmd, "read", true, func(c *diagnose.Analysis) error { sample.Add(c); return nil })
	} else {
		sample.Calls, err = o.chosen()
	}
	if err != nil {
		return 0, 0, err
	}
	masked := make([]*diagnose.Analysis, len(sample.Calls))
	for i, c := range sample.Calls {
		masked[i] = o.mask(c)
	}
	if o.verify {
		if err := o.check(a, cmd, sample.Calls, masked); err != nil {
			return 0, 0, err
		}
	}
	var content bytes.Buffer
	if sample.Calls = masked; o.markdown() {
		content.Write(render.Issue(sample, o.page.Page))
	} else if err := export.Encode(&content, masked...); err != nil {
		return 0, 0, err
	}
	return len(masked), int64(content.Len()), o.write(a, func(w io.Writer) error {
		_, err := w.Write(content.Bytes())
		return err
	})
}

// check replays each masked call as a recipient would.
func (o *exportOptions) check(a *app, cmd *cobra.Command, calls, masked []*diagnose.Analysis) error {
	planner := o.planner(a)
	jobs, err := planner.Jobs(calls...)
	if err != nil {
		return err
	}
	if err := o.consent(a, jobs...); err != nil {
		return err
	}
	if err := withProgress(cmd, func(ctx context.Context, progress *term.Progress) error {
		progress.Say("copying the project")
		return o.masking.Verify(ctx, planner, jobs, calls, masked, o.page.Page, func(done int) { progress.Set(done, len(jobs), "verifying") })
	}); err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	return nil
}
