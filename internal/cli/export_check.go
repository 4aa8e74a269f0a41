package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/export/mask"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/repro"
	"hookcap/internal/shell"
	"hookcap/internal/trial"
)

// An exportCheck finds out whether masked calls still show their bugs.
type exportCheck struct {
	keep []string
	page codepage.Page

	verified []string // what the hooks did on both payloads
	losses   []exportLoss
	more     int // losses beyond those that are explained
}

// An exportLoss is a call that masking has changed.
type exportLoss struct {
	id, what string
	keep     []string // what would cure it; nil if nothing short of --no-redact does
}

// The search for what to keep is the slow part, so it is bounded and done for a few calls.
const (
	explainedLosses = 5
	adviceTries     = 100
)

func (e *exportCheck) add(c *capture.Call, what string, survives func(*capture.Call) bool) {
	if len(e.losses) == explainedLosses {
		e.more++
		return
	}
	e.losses = append(e.losses, exportLoss{history.ShortID(c.ID), what, mask.Advise(c, e.keep, adviceTries, survives)})
}

// read compares what the two calls say, and runs nothing.
func (e *exportCheck) read(c, masked *capture.Call) {
	want := repro.Read(c)
	if changes := want.Changes(repro.Read(masked)); changes != nil {
		e.add(c, "masking "+strings.Join(changes, ", "), func(other *capture.Call) bool { return want.Changes(repro.Read(other)) == nil })
	}
}

// verify runs each hook on the real payload and on the masked one.
func (e *exportCheck) verify(cmd *cobra.Command, jobs []trial.Job, masked map[string]*capture.Call) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	progress := term.NewProgress()
	defer progress.Clear()
	for i, job := range jobs {
		progress.Set(i, len(jobs), "verifying")
		id := history.ShortID(job.Call.ID)
		failure, err := repro.Observe(ctx, job, e.page)
		recurs := func(c *capture.Call) (same bool) {
			if err == nil {
				same, err = failure.Recurs(ctx, c.Stdin.Data)
			}
			return same
		}
		switch same := recurs(masked[job.Call.ID]); {
		case err != nil:
		case !same:
			e.add(job.Call, "the masked payload does not give what the real one does: "+failure.String(), recurs)
		case failure.AsRecorded():
			e.verified = append(e.verified, fmt.Sprintf("%s: %s", id, failure))
		default:
			e.verified = append(e.verified, fmt.Sprintf("%s: %s; that is not what was recorded (%s)", id, failure, history.Ending(job.Call)))
		}
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err != nil {
			return fmt.Errorf("call %s cannot be verified: %w", id, err)
		}
	}
	return nil
}

// print returns errFindings if masking has changed a call.
func (e *exportCheck) print(say *term.Printer) error {
	if len(e.verified) > 0 {
		say.Linef("Verified: the hook does the same on the masked payload as on the real one.")
		for _, line := range e.verified {
			say.Linef("  %s", phrase.Line(line))
		}
	}
	for _, loss := range e.losses {
		say.Linef("%s: call %s: %s", say.Paint(term.Yellow, "warning"), phrase.Line(loss.id), phrase.Line(loss.what))
		if loss.keep == nil {
			say.Linef("  fix: no --keep is enough; run hookcap shrink, read the result, and export it with --no-redact")
			continue
		}
		var flags []string
		for _, wish := range loss.keep {
			flags = append(flags, "--keep", wish)
		}
		say.Linef("  fix: if that text is safe to share, export again with %s", phrase.Line(shell.Join(flags...)))
	}
	if e.more > 0 {
		say.Linef("Masking has changed %d more.", e.more)
	}
	if len(e.losses) > 0 {
		return errFindings
	}
	say.Linef("Verdicts and findings are as before masking. Read the file before you share it.")
	if len(e.verified) == 0 {
		say.Linef("If the bug depends on a word, such as a guard's keyword, --verify finds it and --keep spares it.")
	}
	return nil
}
