package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/export"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
)

type exportOptions struct {
	writing
	page             pageFlag
	keep             []string
	noRedact, verify bool
}

func newExportCommand(a *app) *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export [FILE] -o OUT [-- PROGRAM [ARG...]]",
		Short: "Write calls to a file that is safe to attach to a bug report",
		Long: `Write the chosen calls to a file for a bug report, with their private text
masked. The filler is damaged by code pages just as the text was, so such bugs
still reproduce. An OUT that ends in .md gets a summary to paste into an issue.
GitHub accepts .log files.

Export checks that verdicts and findings survive the masking. A guard's keyword
does not survive it: --keep spares one, and --verify runs the hook to find out
what it needs. Lengths, layout, and event and tool names stay visible, so read
the file before you share it.

Exit status: 0 written, 1 written but masking changed the bug, 125 not written.`,
		Example: `  hookcap export --id b27e -o report.log
  hookcap export --failed --last 1 -o issue.md
  hookcap export -o report.log --keep 'rm -rf' --verify --codepage cp932
  hookcap export -o report.log --keep tool_input.command --keep hook.stderr`,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(a, cmd) },
	}
	o.page.bind(cmd, "verify, and reproduce in a summary, under this Windows code page")
	o.bind(cmd, "write to `OUT`; - is stdout, and a name in .md gets a summary")
	flags := cmd.Flags()
	flags.StringArrayVar(&o.keep, "keep", nil, "do not mask this `WORD`, JSON path or field; may be repeated")
	flags.BoolVar(&o.noRedact, "no-redact", false, "mask nothing")
	flags.BoolVar(&o.verify, "verify", false, "run the hook, to check that it fails the same way on the masked payload")
	return cmd
}

func (o *exportOptions) markdown() bool { return strings.EqualFold(filepath.Ext(o.output), ".md") }

func (o *exportOptions) run(a *app, cmd *cobra.Command) error {
	switch {
	case o.noRedact && (o.verify || len(o.keep) > 0):
		return errors.New("--no-redact masks nothing, so there is nothing to --keep or --verify; leave one out")
	case !o.verify && len(o.program) > 0:
		return errors.New("a PROGRAM is only run to verify the export; add --verify")
	case !o.verify && o.page.given() && !o.markdown():
		return errors.New("the filler suits every code page, and --codepage only names one to check under; add --verify")
	case slices.Contains(o.keep, ""):
		return errors.New("--keep is empty; give it a word, or a path such as tool_input.command")
	}
	calls, err := o.read(a, cmd)
	if err != nil {
		return err
	}
	var masked *export.Export
	if !o.noRedact {
		masked = export.Mask(calls, o.keep)
		if err := o.check(a, cmd, masked, calls); err != nil {
			return err
		}
		calls = masked.Calls
	}
	content := export.Encode(calls...)
	if o.markdown() {
		content = render.Issue(calls, content, o.page.Page)
	}
	if err := o.write(a, content); err != nil {
		return err
	}
	say, name := o.messages(a), phrase.Line(o.output)
	defer say.Flush() // Main reports it for stdout, and stderr has nowhere to
	if name == "-" {
		name = "stdout"
	}
	say.Linef("Wrote %s to %s (%s).", phrase.Count(len(calls), "call"), name, phrase.Size(int64(len(content))))
	if o.noRedact {
		a.out.Notef("warning: nothing is masked; %s holds prompts, source code, paths and any secrets in them", name)
	} else if say.Export(masked); len(masked.Losses) > 0 {
		return errFindings
	}
	return nil
}

// check runs the hooks of calls on the masked payloads, if the user has asked for that.
func (o *exportOptions) check(a *app, cmd *cobra.Command, masked *export.Export, calls []*diagnose.Analysis) error {
	if !o.verify {
		return nil
	}
	jobs, err := o.planner(a).Jobs(calls...)
	if err != nil {
		return err
	}
	if err := o.consent(a, jobs...); err != nil {
		return err
	}
	if err := withProgress(cmd, func(ctx context.Context, progress *term.Progress) (err error) {
		for i := 0; i < len(jobs) && err == nil; i++ {
			progress.Set(i, len(jobs), "verifying")
			err = masked.Verify(ctx, jobs[i], o.page.Page)
		}
		return err
	}); err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	return nil
}
