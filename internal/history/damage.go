package history

import (
	"errors"
	"fmt"

	"hookcap/capture"
	"hookcap/internal/phrase"
)

const damageListed = 5

// damage is what a pass has met that is not a whole call.
type damage struct {
	calls, headless, gapped int
	lines                   int
	first                   []*capture.LineError
	newer                   *capture.LineError
}

func (d *damage) add(bad *capture.LineError) {
	if d.lines++; len(d.first) < damageListed {
		d.first = append(d.first, bad)
	}
	if errors.Is(bad, capture.ErrNewerFormat) {
		d.newer = bad
	}
}

func (d *damage) count(c *capture.Call) {
	gap := func(s capture.Stream) bool { return int64(len(s.Data)) < min(s.Size, capture.StreamLimit) }
	if d.calls++; c.StartLost || c.Result.Status != capture.Unfinished && (gap(c.Stdin) || gap(c.Stdout) || gap(c.Stderr)) {
		d.gapped++
	}
}

// report warns of the damage since it was last called, or fails if there was nothing else.
func (s *Source) report(d *damage, p pass) error {
	defer func() { *d = damage{calls: d.calls} }()
	switch {
	case p.partial:
		return nil // line numbers would be wrong, and a longer pass may follow
	case d.calls > 0 || d.lines == 0:
	case d.newer != nil:
		return fmt.Errorf("%s cannot be read: %w; upgrade hookcap", s.Path, d.newer.Err)
	case errors.Is(d.first[0], capture.ErrNotCapture) && !s.Own:
		return fmt.Errorf("%s is not a capture, nor a file of hook payloads; use the file that hookcap export -o wrote, "+
			"or remove any Markdown fence, comment or [ ] around the payloads", s.Path)
	case !s.Own:
		return fmt.Errorf("%s holds no readable call: %w", s.Path, d.first[0])
	}
	for _, bad := range d.first {
		s.Warn(fmt.Sprintf("%s: skipped %v", s.Path, bad))
	}
	if more := d.lines - len(d.first); more > 0 {
		s.Warn(fmt.Sprintf("%s: skipped %s", s.Path, phrase.Count(more, "more damaged line")))
	}
	if d.gapped > 0 {
		s.Warn(fmt.Sprintf("%s: lines are missing from %s, whose verdicts may be wrong; hookcap show says which", s.Path, phrase.Count(d.gapped, "call")))
	}
	if d.headless > 0 {
		s.Warn(fmt.Sprintf("left out %s whose start has been rotated away or deleted", phrase.Count(d.headless, "call")))
	}
	return nil
}
