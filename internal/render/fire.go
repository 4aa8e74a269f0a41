package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/diagnose"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/trial/fire"
	"hookcap/internal/verdict"
)

// Fired is the result of hookcap fire, under one agent or several.
type Fired struct {
	Project home.Project
	Results []*fire.Result
	// Compared is set when the user asked for a row for each agent.
	Compared bool
}

// Text implements [Report].
func (f Fired) Text(p *Page) {
	if f.Compared {
		table := p.Table("AGENT", "EVENT", "TOOL", "HOOKS", "EFFECT", "OUTCOME")
		for _, r := range f.Results {
			table.Row(verdictStyle(r.Verdict), r.Agent.Facts().Title, r.Event, dash(r.Tool()), fmt.Sprint(len(r.Ran)), string(r.Verdict.Effect), firedOutcome(r))
		}
		table.Draw()
	}
	for _, r := range f.Results {
		if f.Compared {
			p.Linef("")
		}
		p.Linef("%s", p.Paint(verdictStyle(r.Verdict), wrapped(phrase.Line(forecast(r)), 0, p.Width)))
		p.styled(term.Dim, joined(", ", occasionOf(r), r.Verdict.Basis.String()))
		p.labelled("to the model", phrase.ClipTo(r.Verdict.ToModel, 2000))
		p.labelled("to the user", phrase.ClipTo(r.Verdict.ToUser, 2000))
		for _, line := range hookLines(f.Project, r) {
			p.labelled(line.Label, line.Text)
		}
		for _, run := range r.Ran {
			for _, found := range causesOf(run) {
				p.Linef("")
				p.finding(found)
			}
		}
	}
}

func occasionOf(r *fire.Result) string {
	return joined(" ", r.Event, r.Tool(), when(!r.Page.IsZero(), "under "+r.Page.String()))
}

func firedOutcome(r *fire.Result) string {
	if len(r.Ran) == 0 {
		return "no hook ran"
	}
	return r.Verdict.Outcome()
}

// forecast is like [Sentence], for a call that the agent has not made.
func forecast(r *fire.Result) string {
	if r.Stopped {
		return r.Obstacle + "."
	}
	consequence, cause, _ := strings.Cut(Sentence(r.Verdict), ": ")
	if len(r.Ran) == 0 {
		cause = "no hook ran."
	}
	if len(r.Unexamined) > 0 && r.Verdict.Effect != verdict.Block {
		cause += " That leaves out " + phrase.Count(len(r.Unexamined), "hook") + " that only the agent can run."
	}
	if r.Obstacle != "" {
		cause += " But " + r.Obstacle + "."
	}
	return strings.NewReplacer(" was ", " would be ", " went ", " would go ", " stopped", " would stop", " ended", " would end",
		" had already", " would have", " stood", " would stand", " reached", " would reach").Replace(consequence) + ": " + cause
}

// hookLines says what became of each hook of the event.
func hookLines(project home.Project, r *fire.Result) (lines []finding.Evidence) {
	name := func(f diagnose.Firing) string {
		return fmt.Sprintf("%s (%s:%d)", history.HookName(capture.Command{Text: f.Hook}), shortPath(project, f.File), f.Line)
	}
	for _, run := range r.Ran {
		lines = append(lines, finding.Quote("ran", fmt.Sprintf("%s: %s", name(run.Firing), endingAndOutcome(run.Call, run.Verdict))))
		for _, caution := range cautions(r, run) {
			lines = append(lines, finding.Quote("  but", caution))
		}
	}
	for _, f := range r.Skipped {
		lines = append(lines, finding.Quote("not run", name(f)+": "+f.Why))
	}
	return lines
}

// cautions lists the ways in which a run departs from what the agent would do.
func cautions(r *fire.Result, run fire.Run) (all []string) {
	if d := run.Entry.Distrust; d != nil {
		all = append(all, r.Agent.Facts().Title+" skips this hook for now: "+d.Why)
	}
	if run.Fires == agent.Maybe {
		all = append(all, "it is not certain that the agent runs it: "+run.Why)
	}
	if !run.Faithful() {
		all = append(all, fmt.Sprintf("%s was not emulated: %v", r.Page, run.Emulation.Obstacle))
	}
	return all
}

// causesOf returns what is wrong with a run. It is in no log, so no command can show it again by its id.
func causesOf(run fire.Run) []finding.Finding {
	found := slices.DeleteFunc(run.OwnFindings(), func(f finding.Finding) bool { return !f.Serious() })
	for i := range found {
		found[i].Call, found[i].Try = "", finding.Try{}
	}
	return found
}

// Rows implements [Report].
func (f Fired) Rows() []any { return rowsOf(f.Results, newFiredRow) }

type firedRow struct {
	*VerdictRow `json:",inline"`
	Host        string            `json:"host"`
	Event       string            `json:"event"`
	Tool        string            `json:"tool"`
	CodePage    string            `json:"codepage,omitempty"`
	Payload     string            `json:"payload"`
	Hooks       []firedHookRow    `json:"hooks"`
	Skipped     []diagnose.Firing `json:"skipped"`
}

type firedHookRow struct {
	*callRow `json:",inline"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Stdout   string   `json:"stdout"`
	Stderr   string   `json:"stderr"`
	Cautions []string `json:"cautions,omitempty"`
	Findings []any    `json:"findings,omitempty"`
}

func newFiredRow(r *fire.Result) *firedRow {
	row := &firedRow{
		VerdictRow: NewVerdictRow(r.Verdict), Host: r.Agent.Facts().Name, Event: r.Event, Tool: r.Tool(),
		CodePage: when(!r.Page.IsZero(), r.Page.String()), Payload: string(r.Payload), Skipped: r.Skipped,
	}
	row.Summary, row.Outcome, row.Failed = forecast(r), firedOutcome(r), r.Broken()
	for _, run := range r.Ran {
		row.Failure = cmp.Or(row.Failure, run.Verdict.Failure)
		row.Hooks = append(row.Hooks, firedHookRow{
			newCallRow(run.Analysis), run.File, run.Line, string(run.Stdout.Data), string(run.Stderr.Data), cautions(r, run), findingRows(causesOf(run)),
		})
	}
	return row
}
