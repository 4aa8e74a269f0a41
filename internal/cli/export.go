package cli

import (
	"bytes"
	"cmp"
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
	masking          *export.Export       // nil with noRedact
	plain, masked    []*diagnose.Analysis // the calls to verify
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
		RunE: body(o.run),
	}
	o.page.bind(cmd, "verify, and reproduce in a summary, under this Windows code page")
	o.bind(a, cmd, "write to `OUT`; - is stdout, a name in .md gets a summary, and one in .html a page")
	flags := cmd.Flags()
	flags.StringArrayVar(&o.keep, "keep", nil, "do not mask this `WORD`, JSON path or field; may be repeated")
	flags.BoolVar(&o.noRedact, "no-redact", false, "mask nothing")
	flags.BoolVar(&o.verify, "verify", false, "replay the masked file as a recipient would, in a copy of the project")
	return cmd
}

func (o *exportOptions) run() error {
	kind := strings.ToLower(filepath.Ext(o.output))
	markdown, html := kind == ".md", kind == ".html" || kind == ".htm"
	switch {
	case o.noRedact && (o.verify || len(o.keep) > 0):
		return errors.New("--no-redact masks nothing, so there is nothing to --keep or --verify; leave one out")
	case !o.verify && len(o.program) > 0:
		return errors.New("a PROGRAM is only run to verify the export; add --verify")
	case !o.verify && !o.page.IsZero() && !markdown && !html:
		return errors.New("the filler suits every code page, and --codepage only names one to check under; add --verify")
	case slices.Contains(o.keep, ""):
		return errors.New("--keep is empty; give it a word, or a path such as tool_input.command")
	}
	if err := o.prepare(); err != nil {
		return err
	}
	if !o.noRedact {
		o.masking = export.New(o.keep)
	}
	write := o.writeLog
	switch {
	case html:
		write = o.writeHTML
	case markdown:
		write = o.writeSummary
	case o.verify:
		write = o.writeVerified
	}
	calls, size, err := write()
	if err != nil {
		return err
	}
	say := o.messages()
	say.Exported(o.output, calls, size, o.masking)
	if o.output != "-" && !markdown && !html {
		o.suggest("see it as the recipient will", "show", o.output)
	}
	return cmp.Or(say.Flush(), findings(!o.noRedact && len(o.masking.Losses) > 0))
}

// mask returns a call as the file will have it. For --verify it keeps both.
func (o *exportOptions) mask(call *diagnose.Analysis) *diagnose.Analysis {
	if o.noRedact {
		return call
	}
	masked := o.masking.Mask(call)
	if o.verify {
		o.plain, o.masked = append(o.plain, call), append(o.masked, masked)
	}
	return masked
}

// writeLog holds one call at a time, so a log of any length can be exported.
func (o *exportOptions) writeLog() (calls int, size int64, err error) {
	verb := "written"
	if o.output == "-" && o.out.Width > 0 {
		verb = ""
	}
	err = o.write(func(w io.Writer) error {
		log := export.NewLog(w)
		err := o.stream(verb, func(c *diagnose.Analysis) error { return log.Add(o.mask(c)) })
		if err == nil {
			err = log.Close()
		}
		calls, size = log.Calls, log.Size
		return err
	})
	return calls, size, err
}

// writeVerified writes a log only once all its calls have been replayed.
func (o *exportOptions) writeVerified() (calls int, size int64, err error) {
	if err := o.stream("read", func(c *diagnose.Analysis) error { o.mask(c); return nil }); err != nil {
		return 0, 0, err
	}
	var log bytes.Buffer
	if err := cmp.Or(o.check(), export.Encode(&log, o.masked...)); err != nil {
		return 0, 0, err
	}
	size, err = o.writeFrom(&log)
	return len(o.masked), size, err
}

func (o *exportOptions) writeSummary() (calls int, size int64, err error) {
	var sample export.Sample
	if err := o.stream("read", func(c *diagnose.Analysis) error { sample.Add(c); return nil }); err != nil {
		return 0, 0, err
	}
	for i, c := range sample.Calls {
		sample.Calls[i] = o.mask(c)
	}
	if err := o.check(); err != nil {
		return 0, 0, err
	}
	size, err = o.writeFrom(bytes.NewReader(render.Issue(sample, o.page.Page)))
	return len(sample.Calls), size, err
}

// writeHTML writes the page of hookcap view. All that it says comes from the masked calls, and nothing from this machine's files.
func (o *exportOptions) writeHTML() (calls int, size int64, err error) {
	timeline := &render.Timeline{Title: "bug report", Masked: !o.noRedact}
	o.noteGaps(timeline, "hookcap had to pass over a part of the capture, so calls may be missing.") // a warning names the user's files
	actions, err := counted(o.Actions, "action", "read", func(action diagnose.Action) error {
		shown := make([]render.Shown, len(action))
		for i, call := range action {
			hidden := o.mask(call)
			shown[i] = render.Shown{Analysis: hidden, Found: hidden.Findings(), Page: o.page.Page}
		}
		return timeline.Add(shown, "")
	})
	if err != nil || actions == 0 {
		return 0, 0, cmp.Or(err, o.errNone())
	}
	if err := o.check(); err != nil {
		return 0, 0, err
	}
	return o.writePage(timeline)
}

// check replays each masked call as a recipient would, if --verify asks for that.
func (o *exportOptions) check() error {
	if !o.verify {
		return nil
	}
	planner := o.planner()
	jobs, err := planner.Jobs(o.plain...)
	if err != nil {
		return err
	}
	if err := o.consent(jobs...); err != nil {
		return err
	}
	if err := withProgress(func(ctx context.Context, progress *term.Progress) error {
		progress.Say("copying the project")
		return o.masking.Verify(ctx, planner, jobs, o.plain, o.masked, o.page.Page, func(done int) { progress.Set(done, len(jobs), "verifying") })
	}); err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	return nil
}
