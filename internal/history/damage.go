package history

import (
	"errors"
	"fmt"
	"slices"

	"hookcap/capture"
	"hookcap/internal/phrase"
)

const damageListed = 5

// A Flaw is what has befallen a call on its way, so that nothing can be concluded from it.
type Flaw int

// The flaws.
const (
	Sound Flaw = iota
	LinesMissing
	TextAltered
)

// FlawOf returns a call's flaw. A stream that was cut at the recording limit is none.
func FlawOf(c *capture.Call) Flaw {
	gap := func(s capture.Stream) bool { return int64(len(s.Data)) < min(s.Size, capture.StreamLimit) }
	switch {
	case c.Altered:
		return TextAltered
	case c.StartLost, c.EndLost, c.Result.Status != capture.Unfinished && (gap(c.Stdin) || gap(c.Stdout) || gap(c.Stderr)):
		return LinesMissing
	}
	return Sound
}

// Err returns why a call with the flaw cannot be run again, or nil if it is Sound.
func (f Flaw) Err() error {
	return [...]error{
		LinesMissing: errors.New("lines of the call are missing from the file"),
		TextAltered:  errors.New("the call's text was altered after it had been recorded"),
	}[f]
}

// Damaged returns an error if the source is a file from elsewhere in which reading has met damage.
// Finding nothing wrong with the rest is then no pass.
func (s *Source) Damaged() error {
	if s == nil || !s.damaged || s.Own {
		return nil
	}
	return fmt.Errorf("%s is damaged, so not all of it was checked; %s", s.Path, askAgain)
}

const askAgain = "ask for the file that hookcap export -o wrote, as an attachment"

// damage is what a pass has met that is not a whole call.
type damage struct {
	calls, headless, gapped, altered int
	lines                            int
	first                            []*capture.LineError
	newer                            *capture.LineError
	part                             capture.Part // of the latest call
	skipped                          bool         // an export's calls do not follow one another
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
	switch FlawOf(c) {
	case TextAltered:
		d.altered++
	case LinesMissing:
		d.gapped++
	}
	next := 1
	if d.part.More {
		next = d.part.Number + 1
	}
	if d.calls++; c.Part.Number > 0 {
		d.skipped, d.part = d.skipped || c.Part.Number != next, c.Part
	}
}

// report warns of the damage since it was last called, or fails if there was nothing else.
func (s *Source) report(d *damage, p pass) error {
	defer func() { *d = damage{calls: d.calls, part: d.part} }()
	switch {
	case p.partial:
		return nil // line numbers would be wrong, and a longer pass may follow
	case d.calls > 0 || d.lines == 0:
	case d.newer != nil:
		return fmt.Errorf("%s cannot be read: %w; upgrade hookcap", s.Path, d.newer.Err)
	case slices.ContainsFunc(d.first, func(bad *capture.LineError) bool { return errors.Is(bad, capture.ErrQuoted) }):
		return fmt.Errorf("%s is a capture that was quoted, as in a mail or a chat; %s", s.Path, askAgain)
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
		s.Warn(fmt.Sprintf("%s: lines are missing from %s; hookcap show says which", s.Path, phrase.Count(d.gapped, "call")))
	}
	if d.altered > 0 {
		s.Warn(fmt.Sprintf("%s: the text of %s was altered, as when PowerShell or an editor saves a file in another encoding", s.Path, phrase.Count(d.altered, "call")))
	}
	cut := d.skipped || d.part.More
	if cut && d.lines == 0 {
		s.Warn(s.Path + ": the file was cut, and whole calls of the export are missing")
	}
	s.damaged = s.damaged || cut || d.lines+d.gapped+d.altered > 0
	if d.headless > 0 {
		s.Warn(fmt.Sprintf("left out %s whose start has been rotated away or deleted", phrase.Count(d.headless, "call")))
	}
	return nil
}
