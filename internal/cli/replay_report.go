package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
	"hookcap/internal/verdict"
)

// A replayReport prints replay's answers as they come.
type replayReport struct {
	out    *term.Printer
	asJSON bool

	same, differ, unchecked, ran int
	excused                      int             // of the unchecked
	group                        []trial.Answer  // the latest answers to one occurrence of an event
	explained                    map[string]bool // what has been said once and is not repeated
}

// A replayRow is an answer in --json output.
type replayRow struct {
	ID        string           `json:"id"`
	Same      bool             `json:"same"`
	ExitCode  *int             `json:"exit_code"`
	Verdict   *verdict.Verdict `json:"verdict"`
	Compared  bool             `json:"compared"`
	Command   string           `json:"command"`
	CodePage  string           `json:"codepage,omitempty"`
	Emulation emulate.Status   `json:"emulation,omitempty"`
	Runs      int              `json:"runs"`
	Differing int              `json:"differing"`
	Unchecked string           `json:"unchecked,omitempty"`
}

func (r *replayReport) total() int { return r.same + r.differ + r.unchecked + r.ran }

func (r *replayReport) plan(jobs []trial.Job) error {
	type plannedRow struct {
		ID      string `json:"id"`
		Command string `json:"command"`
		Cwd     string `json:"cwd"`
	}
	for _, job := range jobs {
		row := plannedRow{job.Call.ID, job.Target.Command.String(), job.Target.Dir}
		if !r.asJSON {
			r.out.Linef("%s", phrase.Line(fmt.Sprintf("would run %s in %s: %s", history.ShortID(row.ID), row.Cwd, row.Command)))
		} else if err := r.out.JSON(row); err != nil {
			return err
		}
	}
	return nil
}

func (r *replayReport) add(a trial.Answer) error {
	label, style := "same", term.Green
	switch {
	case a.Unchecked != "":
		label, style = "UNCHECKED", term.Yellow
		if r.unchecked++; a.Excusable {
			r.excused++
		}
	case a.Differing > 0:
		label, style = "DIFFERS", term.Red
		if r.differ++; a.Differing < a.Runs {
			label = "FLAKY"
		}
	case a.Want == nil:
		label, style = "ran", verdictStyle(history.Verdict(a.Got.Call))
		r.ran++
	default:
		r.same++
	}
	if r.asJSON {
		if err := r.out.JSON(newReplayRow(a)); err != nil {
			return err
		}
		return r.out.Flush()
	}
	r.join(a)
	about := history.About(a.Job.Call)
	heading := strings.TrimSpace(about.Event+" "+about.Tool) + "  " + history.HookName(a.Job.Target.Command)
	if a.Differing == 0 && a.Got.Call != nil {
		heading += "  " + outcomeOf(a.Got.Call)
	}
	r.out.Linef("%s  %s  %s", r.out.Paint(style, fmt.Sprintf("%-9s", label)), phrase.Line(history.ShortID(a.Job.Call.ID)), phrase.Line(heading))
	r.details(a)
	return r.out.Flush()
}

func newReplayRow(a trial.Answer) replayRow {
	row := replayRow{
		ID: a.Job.Call.ID, Same: a.Same(), Compared: a.Want != nil && a.Unchecked == "", Command: a.Job.Target.Command.String(),
		Emulation: a.Got.Emulation.Status, Runs: a.Runs, Differing: a.Differing, Unchecked: a.Unchecked,
	}
	if a.Got.Call != nil {
		row.ExitCode, row.Verdict = exitCodeOf(a.Got.Call), new(history.Verdict(a.Got.Call))
	}
	if a.Got.Page != (codepage.Page{}) {
		row.CodePage = a.Got.Page.String()
	}
	return row
}

func outcomeOf(c *capture.Call) string {
	ending, outcome := history.Ending(c), history.Verdict(c).Outcome
	if strings.HasPrefix(outcome, ending) {
		return outcome
	}
	return ending + ", " + outcome
}

const detailIndent = "    "

func (r *replayReport) detailf(format string, args ...any) {
	r.out.Linef("%s%s", detailIndent, phrase.Line(fmt.Sprintf(format, args...)))
}

// once reports whether this is the first time that something is to be said.
func (r *replayReport) once(topic string) bool {
	if r.explained == nil {
		r.explained = map[string]bool{}
	}
	first := !r.explained[topic]
	r.explained[topic] = true
	return first
}

func (r *replayReport) details(a trial.Answer) {
	if a.Unchecked != "" && r.once(a.Job.Target.Command.String()+a.Unchecked) {
		r.detailf("%s", a.Unchecked)
		if a.Got.Call != nil && a.Got.Result.ExitCode != 0 && len(a.Got.Stderr.Data) > 0 {
			r.detailf("%s", lastLine(a.Got.Stderr.Data))
		}
	}
	if a.Loose != "" && r.once(a.Loose) {
		r.detailf("%s, so exit status, verdict and error type are compared, not the output", a.Loose)
	}
	emulated := a.Got.Page != codepage.Page{}
	if emulated && a.Page != a.Got.Page {
		// Nobody asked for the page, so say that it was used.
		if !a.Got.Faithful() && r.once(a.Got.Emulation.Obstacle.Error()) {
			r.detailf("recorded under %s, but %s", a.Got.Page, a.Got.Emulation.Obstacle.Error())
		} else if a.Got.Faithful() && r.once(a.Got.Page.String()) {
			r.detailf("replayed under %s, as it was recorded", a.Got.Page)
		}
	}
	if a.Differing == 0 {
		r.caution(a)
		return
	}
	if a.Runs > 1 {
		r.detailf("%d of %d runs differ", a.Differing, a.Runs)
	}
	before, after := "recorded", "replayed"
	if a.Page != (codepage.Page{}) {
		before, after = "UTF-8", a.Page.String()
	} else if a.Want != a.Job.Call {
		before, after = "first run", "later run"
	}
	r.detailf("%-10s %s", before+":", outcomeOf(a.Want))
	r.detailf("%-10s %s", after+":", outcomeOf(a.Got.Call))
	if a.Got.Result.Error != "" {
		r.detailf("%s", a.Got.Result.Error)
	}
	want, got := trial.Comparable(a.Want, a.Got), trial.Comparable(a.Got.Call, a.Got)
	if a.Difference.Stdout {
		r.out.Diff(detailIndent, "stdout, "+before, "stdout, "+after, want.Stdout.Data, got.Stdout.Data)
	}
	if a.Page != (codepage.Page{}) && strings.HasPrefix(trial.SignatureOf(got).Error, "JSON") && a.Difference.Result {
		// The picture below says more than the frames of Python's JSON parser.
		r.detailf("%s", lastLine(got.Stderr.Data))
	} else if a.Difference.Stderr {
		r.out.Diff(detailIndent, "stderr, "+before, "stderr, "+after, want.Stderr.Data, got.Stderr.Data)
	}
	if a.Page != (codepage.Page{}) {
		r.blame(a)
	}
}

func lastLine(output []byte) string {
	output = bytes.TrimSpace(output)
	return phrase.Cut(string(output[bytes.LastIndexByte(output, '\n')+1:]), 200)
}

// caution warns of a hook that read a damaged payload, though these payloads did not change its answer.
func (r *replayReport) caution(a trial.Answer) {
	if a.Same() && a.Page != (codepage.Page{}) && a.Got.Emulation.Decoded &&
		codepage.Analyze(a.Page, a.Job.Call.Stdin.Data).Kind >= codepage.EscapeLost && r.once("decoded "+a.Job.Target.Command.String()) {
		r.detailf("caution: the hook read this payload as %s and lost a backslash; text that it guards against could slip past", a.Page)
		r.detailf("fix: %s", codepage.Input.Fix())
	}
}

// blame draws the bytes that made a run under a code page differ.
func (r *replayReport) blame(a trial.Answer) {
	damage := codepage.Analyze(a.Page, a.Job.Call.Stdin.Data)
	// Unless the hook has read a badly damaged payload as text, look for the fault on the way out.
	if !a.Got.Emulation.Decoded || damage.Kind < codepage.EscapeLost {
		for _, output := range [][]byte{a.Got.Stderr.Data, a.Got.Stdout.Data} {
			if out, legacy := codepage.AnalyzeOutput(a.Page, output); legacy && (damage.Direction == codepage.Input || out.Kind >= damage.Kind) {
				damage = out
			}
		}
	}
	if strings.Contains(trial.SignatureOf(a.Got.Call).Error, "Unicode") || damage.Kind == codepage.Intact {
		// A file or an output stream is to blame, and the traceback says which.
		r.detailf("fix: %s", codepage.FixWithoutEditing)
		return
	}
	printDamage(r.out, detailIndent, damage)
}

// join adds an answer to the open group, after closing that if it answered another event.
func (r *replayReport) join(a trial.Answer) {
	apart := func(mate trial.Answer) bool {
		if history.PayloadOnly(a.Job.Call) {
			return mate.Job.Call.ID != a.Job.Call.ID || mate.Job.Call.Host != a.Job.Call.Host
		}
		return !history.Together(mate.Job.Call, a.Job.Call)
	}
	if slices.ContainsFunc(r.group, apart) {
		r.closeGroup()
	}
	if a.Got.Call != nil {
		r.group = append(r.group, a)
	}
}

func (r *replayReport) closeGroup() {
	var runs []*capture.Call
	for _, a := range r.group {
		runs = append(runs, a.Got.Call)
	}
	if r.group = nil; len(runs) > 1 {
		r.detailf("these %d hooks together: %s", len(runs), verdict.Combine(runs...).Outcome)
	}
}

// finish prints the totals, and returns the error that gives the exit status.
func (r *replayReport) finish() error {
	if !r.asJSON {
		r.closeGroup()
		totals := fmt.Sprintf("%s: %d same, %d different", phrase.Count(r.total(), "call"), r.same, r.differ)
		if r.ran == r.total() {
			totals = phrase.Count(r.ran, "call") + " ran; a bare payload has no recorded result to compare with"
		} else if r.ran > 0 {
			totals += fmt.Sprintf(", %d with nothing to compare", r.ran)
		}
		if r.unchecked > 0 {
			totals += fmt.Sprintf(", %d not checked", r.unchecked)
		}
		r.out.Linef("\n%s", totals)
	}
	switch {
	case r.differ > 0:
		return errFindings
	case r.unchecked > r.excused || r.same+r.ran == 0:
		return exitStatus(exitFailure)
	}
	return nil
}
