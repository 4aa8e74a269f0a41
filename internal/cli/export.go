package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/export/mask"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/report"
	"hookcap/internal/trial"
)

type exportOptions struct {
	chosen           selection
	hooks            running
	page             pageFlag
	output           outputFile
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
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(a, cmd, args) },
	}
	o.chosen.bind(cmd)
	o.hooks.bind(cmd)
	o.page.bind(cmd, "verify, and reproduce in a summary, under this Windows code page")
	o.output.bind(cmd, "write to `OUT`; - is stdout, and a name in .md gets a summary")
	flags := cmd.Flags()
	flags.StringArrayVar(&o.keep, "keep", nil, "do not mask this `WORD`, JSON path or field; may be repeated")
	flags.BoolVar(&o.noRedact, "no-redact", false, "mask nothing")
	flags.BoolVar(&o.verify, "verify", false, "run the hook, to check that it fails the same way on the masked payload")
	return cmd
}

func (o *exportOptions) markdown() bool { return strings.EqualFold(filepath.Ext(o.output.path), ".md") }

func (o *exportOptions) checkFlags() error {
	switch {
	case o.noRedact && (o.verify || len(o.keep) > 0):
		return errors.New("--no-redact masks nothing, so there is nothing to --keep or --verify; leave one out")
	case !o.verify && len(o.hooks.program) > 0:
		return errors.New("a PROGRAM is only run to verify the export; add --verify")
	case !o.verify && o.page.given() && !o.markdown():
		return errors.New("the filler suits every code page, and --codepage only names one to check under; add --verify")
	case slices.Contains(o.keep, ""):
		return errors.New("--keep is empty; give it a word, or a path such as tool_input.command")
	}
	return nil
}

func (o *exportOptions) run(a *app, cmd *cobra.Command, args []string) error {
	files, err := o.hooks.split(cmd, args)
	if err != nil {
		return err
	}
	if err := o.checkFlags(); err != nil {
		return err
	}
	if err := o.chosen.open(a, cmd, files); err != nil {
		return err
	}
	if err := o.output.check(&o.chosen); err != nil {
		return err
	}
	chosen, err := o.chosen.source.Select(o.chosen.filter)
	if err != nil {
		return err
	}
	if len(chosen) == 0 {
		return o.chosen.errNone()
	}
	say := o.output.messages(a)
	defer say.Flush() // Main reports it for stdout, and stderr has nowhere to
	if o.noRedact {
		if err := o.write(a, say, chosen); err != nil {
			return err
		}
		a.notef("warning: nothing is masked; %s holds prompts, source code, paths and any secrets in them", &o.output)
		return nil
	}

	redactor := mask.New(o.keep...)
	masked := map[string]*capture.Call{}
	var all []*capture.Call
	for _, c := range chosen {
		masked[c.ID] = redactor.Call(c)
		all = append(all, masked[c.ID])
	}
	check := exportCheck{keep: o.keep, page: o.page.Page}
	for i, c := range chosen {
		check.read(c, all[i])
	}
	if o.verify {
		var jobs []trial.Job
		if jobs, err = o.hooks.plan(a, &o.chosen, chosen); err != nil {
			return err
		}
		if err := o.hooks.consent(a, &o.chosen, jobs); err != nil {
			return err
		}
		if err := check.verify(cmd, jobs, masked); err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	if err := o.write(a, say, all); err != nil {
		return err
	}
	printRedaction(say, redactor.Summary())
	return check.print(say)
}

func (o *exportOptions) write(a *app, say *term.Printer, all []*capture.Call) error {
	content := encodeCalls(all...)
	if o.markdown() {
		content = report.Markdown(all, content, o.page.Page)
	}
	if err := o.output.write(a, content); err != nil {
		return err
	}
	say.Linef("Wrote %s to %s (%s).", phrase.Count(len(all), "call"), &o.output, phrase.Size(int64(len(content))))
	return nil
}

func printRedaction(say *term.Printer, s mask.Summary) {
	say.Linef("\nMasked:")
	width := 0
	for _, field := range s.Masked {
		width = max(width, len(field.Name))
	}
	for _, field := range s.Masked {
		say.Linef("  %-*s  %s", width, phrase.Line(field.Name), phrase.Size(int64(field.Bytes)))
	}
	if s.Secrets > 0 {
		say.Linef("  and %s in text that would have been kept", phrase.Count(s.Secrets, "likely secret"))
	}
	say.Linef("Kept:")
	say.Linef("  lengths, layout, times, versions, exit statuses, and the wording of common errors")
	if len(s.Kept) > 0 {
		say.Linef("  %s", phrase.Line(strings.Join(s.Kept, ", ")))
	}
	for _, wish := range s.Granted {
		say.Linef("  as you asked: %s", phrase.Line(wish))
	}
	for _, wish := range s.Unused {
		say.Linef("  not found, as a whole word or as a path: %s", phrase.Line(wish))
	}
	say.Linef("")
}
