package render

import (
	"context"
	"errors"
	"fmt"

	"hookcap/capture"
	"hookcap/internal/export"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
)

// Keeping takes the results of [export.Observe], and says which failure shrinking will keep.
// If there is none, it returns the reason.
func (p *Page) Keeping(bug *export.Bug, err error, pageGiven bool) error {
	switch {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted before the failure was seen; nothing was written")
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("--max-time ran out before the failure was seen; raise it, or cut each run short with --timeout")
	case err != nil:
		return err
	case bug.Uneventful() && pageGiven:
		return fmt.Errorf("there is no failure to keep: %s; hookcap probe looks for a payload that does fail", bugClause(bug))
	case bug.Uneventful():
		return fmt.Errorf("there is no failure to keep: here the hook gives %s; if it fails on Windows, add --codepage cp932", bugClause(bug))
	case !bug.AsRecorded():
		p.Notef("the hook goes otherwise here than in the capture, which has %s", history.Ending(bug.Recorded().Call))
	}
	p.plainf("Keeping: %s", bugClause(bug))
	return p.Flush()
}

// Shrunk says what shrinking has left of a bug's payload, and what stopped it, if anything did.
// The path is that of the file that holds the result, or "-" for stdout.
func (p *Page) Shrunk(b *export.Bug, small *capture.Call, path string, stop error) error {
	const readable = 1000
	p.Linef("Shrunk from %s to %s in %s.", phrase.Size(b.Recorded().Stdin.Size), phrase.Size(small.Stdin.Size), phrase.Count(b.Runs, "run"))
	if len(small.Stdin.Data) <= readable {
		p.Indented("  ", string(small.Stdin.Data))
	}
	if path != "-" {
		p.plainf("Wrote %s, which is not redacted. To share it:", path)
		p.plainf("  %s", shell.Join("hookcap", "export", path, "-o", attachment, "--verify"))
	}
	const soFar = "; this is the best so far, and can be shrunk further"
	switch {
	case errors.Is(stop, context.Canceled):
		p.Notef("interrupted" + soFar)
	case errors.As(stop, new(export.Limit)):
		p.Notef("%v"+soFar, stop)
	case stop != nil:
		return fmt.Errorf("stopped early, with the best so far written: %w", stop)
	}
	return p.Flush()
}
