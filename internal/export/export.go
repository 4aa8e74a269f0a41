// Package export makes calls fit for a bug report, and keeps the bug in them.
//
// [Export.Mask] hides what is private, and checks by reading that a call still says the same.
// [Export.Verify] checks it by running the hook as a recipient would. [Bug.Shrink] finds the
// smallest payload that fails the same way. Package mask does the masking and package
// shrink the search; neither runs a hook.
package export

import (
	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/export/mask"
	"hookcap/internal/trial"
	"hookcap/internal/world"
)

// An Export masks calls one at a time, and knows what that has done to them.
type Export struct {
	// Verified holds the bugs that a recipient can reproduce.
	Verified []Verified
	// Losses explains the first few calls that masking has changed, and More counts the rest.
	Losses []Loss
	More   int

	keep     []string
	redactor *mask.Redactor
}

// A Loss is a call that a recipient will not see as it was.
type Loss struct {
	ID    string
	Cause Cause
	// Bug is set if the hook was run. Otherwise Difference says how the call reads now.
	Bug *Bug
	trial.Difference
	// Keep lists the --keep values that would cure it, or is nil if only --no-redact would. Reveals is the text that they would show.
	Keep, Reveals []string
	// Needs is what a recipient lacks, as far as that is known. Its files are in Project.
	Needs   []world.Change
	Project string
}

// A Cause is the reason for a Loss.
type Cause int

// The causes.
const (
	Masking    Cause = iota
	Unrecorded       // the hook no longer does here what the capture says
	Unportable       // it goes otherwise for a recipient even with nothing masked
)

// New returns an Export that masks all but the words, paths and fields to keep.
func New(keep []string) *Export { return &Export{keep: keep, redactor: mask.New(keep...)} }

// Summary says what has been masked and kept so far.
func (e *Export) Summary() mask.Summary { return e.redactor.Summary() }

// Mask returns a call as it goes into the export. It runs nothing.
func (e *Export) Mask(c *diagnose.Analysis) *diagnose.Analysis {
	masked := diagnose.Analyze(e.redactor.Call(c.Call))
	want := trial.Expect(trial.Read(c), trial.SameDiagnosis)
	if difference := want.Compare(trial.Read(masked)); difference.Any() {
		e.lose(c.Call, Loss{Difference: difference}, func(other *capture.Call) bool { return want.Met(trial.Read(diagnose.Analyze(other))) })
	}
	return masked
}

// lose records a loss. The search for what to keep is slow, so it is bounded and done for a few calls.
func (e *Export) lose(c *capture.Call, loss Loss, survives func(*capture.Call) bool) {
	const explained, tries = 5, 100
	if len(e.Losses) == explained {
		e.More++
		return
	}
	if loss.ID = c.ID; loss.Cause == Masking {
		loss.Keep = mask.Advise(c, e.keep, tries, survives)
		loss.Reveals = mask.Reveals(c, e.keep, loss.Keep)
	}
	e.Losses = append(e.Losses, loss)
}
