package emulate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/files"
	"hookcap/internal/phrase"
)

// A Status says how far the emulation reached.
type Status string

// The statuses. Only the first two are conclusive.
const (
	Applied     Status = "applied"      // the hook ran as it would under the page
	Cured       Status = "cured"        // the hook asks for UTF-8 mode, in which the page has no say
	DefaultUTF8 Status = "default-utf8" // this Python is 3.15 or later; an older one may differ
	Partial     Status = "partial"      // part of the hook was emulated, and part was not
	NotLoaded   Status = "not-loaded"   // none of it was
)

// A Report is the outcome of a Session.
type Report struct {
	Status Status
	// Obstacle is the [phrase.Obstacle] that kept the emulation from part or all of
	// the hook. It is safe to print, and nil if the report is conclusive.
	Obstacle error
	// Decoded reports that the hook read stdin as text in the page.
	Decoded bool
	// Runtime is the one that read the payload, or else the one that the hook seems to be written for.
	Runtime codepage.Runtime
}

// Conclusive reports whether a run that showed no difference counts as a pass.
func (r Report) Conclusive() bool { return r.Status == Applied || r.Status == Cured }

// notes are what the emulated processes of one run wrote down.
type notes struct {
	loaded  []string // the mode of each Python
	readers []string // the mode of each that read its stdin
	started []string // command lines that they started
	fed     []feed   // those of them that they gave input to
	decoded bool
	drained map[string]bool // feeds that an emulated process read

	console, consoleRead bool // a PowerShell was emulated; one read its stdin as text
}

type feed struct{ id, command string }

// The modes, as sitecustomize.py names them.
const (
	modePage        = "page"
	modeDefaultUTF8 = "default-utf8"
)

// readNotes returns what it can read, and an error if that is not all.
func readNotes(dir string) (n notes, err error) {
	n.drained = map[string]bool{}
	for _, path := range files.In(dir) {
		if filepath.Ext(path) == ".notes" {
			content, failed := files.Read(path)
			err = cmp.Or(err, failed)
			n.add(string(content))
		}
	}
	return n, err
}

// add reads the lines that one process wrote.
func (n *notes) add(text string) {
	for line := range strings.Lines(text) {
		kind, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		subject, detail, _ := strings.Cut(rest, " ")
		switch kind {
		case "loaded":
			n.loaded = append(n.loaded, detail)
		case "read":
			n.readers, n.drained[subject] = append(n.readers, detail), true
		case "console":
			n.console, n.consoleRead = true, n.consoleRead || subject == "read"
		case "decoded":
			n.decoded = true
		case "started":
			n.started = append(n.started, detail)
		case "fed":
			n.fed = append(n.fed, feed{subject, detail})
		}
	}
}

func (s *Session) judge(run Run, n notes) (status Status, obstacle error) {
	texts := starters(run, s.Env, n.started)
	if n.console && anyText(texts, readsBytes) { // which leaves no note
		n.consoleRead, n.readers = true, append(n.readers, modePage)
	}
	unreached := Partial
	if len(n.loaded) == 0 && !n.consoleRead {
		unreached = NotLoaded
	}
	for _, text := range texts {
		if err := text.isolation(); err != nil {
			return unreached, err
		}
	}
	if err := s.consoleObstacle(texts, n); err != nil {
		return unreached, err
	}
	if unreached == NotLoaded {
		return NotLoaded, phrase.Obstacle{Cause: "the hook is not PowerShell 7 or Python 3.7 or later, or runs Python with -I, -E, -S or a PYTHONPATH that replaces the inherited one", Remedy: "try it on Windows"}
	}
	for _, f := range n.fed {
		if !n.drained[f.id] {
			return Partial, passesInput(f.command)
		}
	}

	modes := n.readers
	if len(modes) == 0 {
		if !run.InputIgnored {
			return Partial, phrase.Obstacle{Cause: "Python ran, but did not read the payload from stdin", Remedy: "try the program that does on its own"}
		}
		modes = n.loaded
	}
	switch {
	case slices.Contains(modes, modeDefaultUTF8):
		return DefaultUTF8, phrase.Obstacle{Cause: "this Python is 3.15 or later, which defaults to UTF-8", Remedy: "set PYTHONUTF8=0 to see what an older one does"}
	case slices.Contains(modes, modePage):
		return Applied, nil
	}
	return Cured, nil
}

func passesInput(command string) error {
	return phrase.Obstacle{Cause: "the hook passes input to `" + phrase.Cut(phrase.Line(command), 60) + "`, which was not emulated", Remedy: "try that program on its own"}
}
