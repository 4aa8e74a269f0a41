// Package wrapped rewrites a hook's settings entry to run through `hookcap wrap`,
// and reads the original back out of such an entry.
//
// The entry is all that is stored: it holds the original as readable text. A
// shell-form entry runs that text itself, once, when hookcap cannot be started.
// Entries stay in users' files across releases, so [Original] must keep reading
// every form that [Proxy.Wrap] has ever written.
//
// Other agents run the hooks in some files too, under a shell of their own choice. For
// them a rewritten entry only runs the original.
package wrapped

import (
	"encoding/base64"
	"slices"
	"strings"

	"hookcap/internal/shell"
)

// An Entry is the part of a hook's settings that says what to run.
type Entry struct {
	Command string
	Args    []string // nil in shell form; in exec form not nil, even when empty
	Shell   string   // the entry's own shell field: "", "bash" or "powershell"
}

// A Proxy says how entries call hookcap.
type Proxy struct {
	Binary string // hookcap's absolute path
	Log    string // "" means the log of the project that the hook runs in
	Host   string // as in --host
	Launch string // as in --launch, or ""

	Windows bool
	// GitBash is set when the host runs an entry that names no shell under Git Bash, where
	// Windows has it, and else under PowerShell.
	GitBash bool
	// AnyShell is set when the entry must be a plain command to whichever shell runs it.
	AnyShell bool
	// Guests lists a variable for each other agent that runs the same entries.
	Guests []string
}

// Wrap returns an entry of the same form that runs e through hookcap. Equal
// entries give equal results. An entry that is already wrapped is wrapped afresh,
// not twice.
func (p Proxy) Wrap(e Entry) Entry {
	e, _ = Original(e)
	switch {
	case e.Args != nil:
		e.Args = slices.Concat(p.flags(), []string{"--", e.Command}, e.Args)
		e.Command = p.Binary
	case p.AnyShell:
		e.Command = p.anyShell(e)
	case e.Shell == shell.PowerShell:
		e.Command = eitherShell(evaluate(e), p.powerShell(e))
	case p.Windows && p.GitBash:
		e.Command = eitherShell(p.gitBash(e)+evaluate(e), p.powerShell(e))
	case p.Windows:
		e.Command = p.powerShell(e)
	default:
		e.Command = p.posix(e)
	}
	return e
}

// Fits reports whether a system can start the rewritten entry. Windows takes 32,767 characters
// for a whole command line, which PowerShell passes on in base64. Linux takes 128 KiB for a word.
func (p Proxy) Fits(e Entry) bool {
	limit := 60 << 10
	if p.Windows {
		limit = 12 << 10
	}
	return e.Args != nil || len(p.Wrap(e).Command) < limit
}

// Original returns the entry that e was made from by [Proxy.Wrap]. For any other
// entry, a hand-written call of wrap included, it returns e and false.
func Original(e Entry) (Entry, bool) {
	original, _, ok := parse(e)
	return original, ok
}

// Binary returns the path of the hookcap that a wrapped entry calls, or "".
func Binary(e Entry) string {
	_, binary, _ := parse(e)
	return binary
}

func parse(e Entry) (original Entry, binary string, ok bool) {
	if e.Args != nil {
		end := slices.Index(e.Args, "--")
		if end < 2 || end == len(e.Args)-1 || e.Args[0] != "wrap" || !strings.HasPrefix(e.Args[1], hostFlag) {
			return e, "", false
		}
		return Entry{Command: e.Args[end+1], Args: slices.Clone(e.Args[end+2:]), Shell: e.Shell}, e.Command, true
	}
	text, binary, ok := parsePOSIX(e.Command)
	if !ok {
		text, binary, ok = parseAnyShell(e.Command)
	}
	if !ok {
		var found Running
		found, ok = CutPowerShell(e.Command)
		text, binary, ok = found.Original, found.binary, ok && found.Before == "" && found.After == ""
	}
	if !ok {
		return e, "", false
	}
	return Entry{Command: text, Shell: e.Shell}, binary, true
}

// hostFlag comes first, spelled with "=", and so marks an entry as made here.
// A field of its own would not last: Claude Code drops those that it does not know.
const hostFlag = "--host="

// flags returns wrap's arguments up to the command.
func (p Proxy) flags() []string {
	flags := []string{"wrap", hostFlag + p.Host}
	if p.Log != "" {
		flags = append(flags, "--log", p.Log)
	}
	return flags
}

// shellWords returns wrap's arguments for a shell-form entry, quoted for that shell. Those
// in more are written as they are.
func (p Proxy) shellWords(e Entry, encode bool, quote func(string) string, more string) string {
	words := "wrap " + hostFlag + p.Host
	if p.Log != "" {
		words += " --log " + quote(p.Log)
	}
	if p.Launch != "" {
		words += " --launch " + quote(p.Launch)
	}
	// "bash" is the default. Naming it would split two entries that the host takes for one.
	if words += more; e.Shell == shell.PowerShell {
		words += " --shell " + e.Shell
	}
	if encode {
		return words + " --base64 -c " + quote(base64.RawURLEncoding.EncodeToString([]byte(e.Command)))
	}
	return words + " -c " + quote(e.Command)
}

// A scanner reads a command from left to right. After a mismatch it stays failed.
type scanner struct {
	rest   string
	failed bool
}

// accept consumes text if it comes next.
func (s *scanner) accept(text string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, text)
	return ok
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.failed = true
	}
}

// skipWords consumes the rest of a call of wrap, whichever flags it has.
func (s *scanner) skipWords(quoted func() string) {
	for _, mark := range []string{" wrap " + hostFlag, " -c "} {
		for !s.failed && !s.accept(mark) {
			if s.failed = s.rest == "" || s.rest[0] == '\n'; !s.failed && s.rest[0] == '\'' {
				quoted()
			} else if !s.failed {
				s.rest = s.rest[1:]
			}
		}
	}
	quoted()
}

// SparesGuests reports whether a rewritten shell-form entry runs only the original for other agents.
func SparesGuests(e Entry) bool {
	first, _, _ := strings.Cut(e.Command, " wrap ")
	return strings.HasPrefix(e.Command, eitherStart) || strings.Contains(first, " && test -z ")
}
