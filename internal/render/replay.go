package render

import (
	"fmt"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
	"hookcap/internal/world"
)

// A Plan is the jobs that hookcap replay --dry-run would run.
type Plan []trial.Job

// Text implements [Report].
func (jobs Plan) Text(p *Page) {
	for _, j := range jobs {
		p.plainf("would run %s in %s: %s", history.ShortID(j.Call.ID), j.Target.Dir, j.Target.Command)
		p.rebased(j)
	}
}

// Rows implements [Report].
func (jobs Plan) Rows() []any {
	type row struct {
		ID      string      `json:"id"`
		Command string      `json:"command"`
		Cwd     string      `json:"cwd"`
		Rebased world.Moves `json:"rebased,omitzero"`
	}
	return rowsOf(jobs, func(j trial.Job) row { return row{j.Call.ID, j.Target.Command.String(), j.Target.Dir, j.Moves.Real()} })
}

// A Replayed call is one answer of hookcap replay.
type Replayed struct{ *trial.Answer }

// Rows implements [Report].
func (a Replayed) Rows() []any {
	row := struct {
		ID        string         `json:"id"`
		Same      bool           `json:"same"`
		ExitCode  *int           `json:"exit_code"`
		Verdict   *VerdictRow    `json:"verdict"`
		Compared  bool           `json:"compared"`
		Command   string         `json:"command"`
		CodePage  string         `json:"codepage,omitempty"`
		Emulation emulate.Status `json:"emulation,omitempty"`
		Runs      int            `json:"runs"`
		Differing int            `json:"differing"`
		Unchecked string         `json:"unchecked,omitempty"`
		Rebased   world.Moves    `json:"rebased,omitzero"`
		Changed   []string       `json:"changed,omitzero"`
		Unknown   []string       `json:"not_recorded,omitempty"`
		Varies    bool           `json:"varies,omitzero"`
	}{
		ID: a.Job.Call.ID, Same: a.Same(), Compared: a.Want != nil && a.Doubt == trial.NoDoubt, Command: a.Job.Target.Command.String(),
		Runs: a.Runs, Differing: a.Differing, Unchecked: a.doubt(), Rebased: a.Job.Moves.Real(), Varies: a.Varies,
	}
	if a.Changes != nil {
		row.Changed, row.Unknown = changeNames(a.Job.Scene().Project, a.Changes)
	}
	if got := a.Got; got != nil {
		row.ExitCode, row.Verdict = exitCodeOf(got.Call), NewVerdictRow(got.Verdict)
		row.CodePage, row.Emulation = when(!got.Page.IsZero(), got.Page.String()), got.Emulation.Status
	}
	return []any{row}
}

func (a Replayed) doubt() string {
	switch a.Doubt {
	case trial.NoDoubt:
		return ""
	case trial.NotStarted:
		if a.Got.Result.Error == "" {
			return "the hook needs a program that this machine lacks: " + lastError(a.Got.Call)
		}
		return "the hook cannot be started: " + a.Got.Result.Error
	case trial.FailsAnyway:
		return "the hook fails under UTF-8 as well, so this payload shows nothing"
	}
	return a.Err.Error()
}

const detailIndent = "    "

func (p *Page) detailf(format string, args ...any) { p.plainf(detailIndent+format, args...) }

// Text implements [Report].
func (a Replayed) Text(p *Page) {
	label, style := "same", term.Green
	switch {
	case a.Doubt != trial.NoDoubt:
		label, style = "UNCHECKED", term.Yellow
	case a.Differing == a.Runs:
		label, style = "DIFFERS", term.Red
	case a.Differing > 0:
		label, style = "FLAKY", term.Red
	case a.Fails():
		label, style = "FAILS", term.Red
	case a.Want == nil:
		label, style = "ran", verdictStyle(a.Got.Verdict)
	}
	about, command := a.Job.Recorded, a.Job.Target.Command
	heading := history.ShortID(a.Job.Call.ID) + "  " + joined(" ", about.Event, about.Payload.Tool()) + "  " + history.HookName(command)
	if a.Differing == 0 && a.Got != nil {
		heading += "  " + outcomeOf(a.Got.Analysis)
	}
	p.Linef("%s  %s", p.Paint(style, fmt.Sprintf("%-9s", label)), phrase.Line(heading))
	a.caveats(p)
	p.rebased(a.Job)
	switch {
	case a.Differing > 0:
		a.difference(p)
	case a.Fails() && len(a.Got.Stderr.Data) > 0:
		p.detailf("%s", lastError(a.Got.Call))
	case a.NearMiss() && p.once("decoded "+command.String()):
		p.detailf("caution: the hook read this payload as %s and lost a backslash; text that it guards against could slip past", a.Page)
		p.pageFix(detailIndent, a.Got.Emulation.Runtime.Fix(codepage.Input))
	}
}

// caveats says what limits the answer. Each is said once, however many answers share it.
func (a Replayed) caveats(p *Page) {
	got := a.Got
	if doubt := a.doubt(); doubt != "" && p.once(a.Job.Target.Command.String()+doubt) {
		p.detailf("%s", doubt)
		if got != nil && a.Doubt != trial.NotStarted && got.Result.ExitCode != 0 && len(got.Stderr.Data) > 0 {
			p.detailf("%s", lastError(got.Call))
		}
	}
	loose := [...]string{
		trial.Redacted:     "the capture is redacted",
		trial.OtherSystem:  "the capture is from another operating system",
		trial.OutputVaries: "the hook's output varies from run to run",
	}[a.Loose]
	if loose != "" && p.once(loose) {
		p.detailf("%s, so exit status, verdict and error type are compared, not the output", loose)
	}
	switch {
	case got == nil || got.Page == a.Page: // any page that was used is one that the user asked for
	case got.Faithful() && p.once(got.Page.String()):
		p.detailf("replayed under %s, as it was recorded", got.Page)
	case !got.Faithful() && p.once(got.Emulation.Obstacle.Error()):
		p.detailf("recorded under %s, but %s", got.Page, got.Emulation.Obstacle)
	}
}

func (a Replayed) difference(p *Page) {
	if a.Runs > 1 {
		p.detailf("%d of %d runs differ", a.Differing, a.Runs)
	}
	before, after, underPage := "recorded", "replayed", !a.Page.IsZero()
	if underPage {
		before, after = "UTF-8", a.Page.String()
	} else if a.Want.Analysis != a.Job.Recorded {
		before, after = "first run", "later run"
	}
	p.detailf("%-10s %s", before+":", outcomeOf(a.Want.Analysis))
	p.detailf("%-10s %s", after+":", outcomeOf(a.Got.Analysis))
	if a.Got.Result.Error != "" {
		p.detailf("%s", a.Got.Result.Error)
	}
	if a.Changes != nil {
		a.changes(p)
	}
	want, got := a.Got.Plain(a.Want.Call), a.Got.Plain(a.Got.Call)
	if a.Difference.Stdout {
		p.streamDiff(capture.Stdout, before, after, want, got)
	}
	if underPage && a.Got.Error.Kind == trial.BadJSON && a.Difference.Result {
		// The picture below says more than the frames of Python's JSON parser.
		p.detailf("%s", lastError(got))
	} else if a.Difference.Stderr {
		p.streamDiff(capture.Stderr, before, after, want, got)
	}
	if !underPage {
		return
	}
	if damage, found := a.Blame(); found {
		p.damage(detailIndent, damage)
	} else if damage.Runtime == codepage.PowerShell {
		p.pageFix(detailIndent, damage.Runtime.Fix(codepage.Output))
	} else {
		p.detailf("fix: %s", codepage.FixWithoutEditing)
	}
}

// Joined holds the replayed runs of several hooks on one occurrence of an event.
type Joined []*diagnose.Analysis

// Text implements [Report].
func (j Joined) Text(p *Page) {
	p.detailf("these %d hooks together: %s", len(j), diagnose.Combine(j).Outcome())
}

// Rows implements [Report].
func (Joined) Rows() []any { return nil }

// A Tally ends the output of hookcap replay.
type Tally struct{ trial.Tally }

// Text implements [Report].
func (t Tally) Text(p *Page) {
	calls := phrase.Count(t.Total(), "call")
	if t.Ran == t.Total() {
		p.Linef("\n%s ran; a bare payload has no recorded result to compare with", calls)
		return
	}
	p.Linef("\n%s: %d same, %d different%s%s%s", calls, t.Same, t.Different, when(t.Failed > 0, fmt.Sprintf(", %d failed", t.Failed)),
		when(t.Ran > 0, fmt.Sprintf(", %d with nothing to compare", t.Ran)), when(t.Unchecked > 0, fmt.Sprintf(", %d not checked", t.Unchecked)))
}

// Rows implements [Report].
func (Tally) Rows() []any { return nil }
