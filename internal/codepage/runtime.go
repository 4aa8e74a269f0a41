package codepage

import (
	"strings"

	"hookcap/internal/lazy"
)

// A Runtime is what runs a hook, and turns its streams into text.
type Runtime int

// The runtimes that are modelled.
const (
	Python     Runtime = iota // uses the ANSI code page
	PowerShell                // uses the console's
)

func (r Runtime) String() string { return [...]string{"Python", "PowerShell"}[r] }

const (
	// NamesPowerShell finds PowerShell, or a script for it, in a command line.
	NamesPowerShell lazy.Pattern = `(?i)\b(?:pwsh|powershell)\b|\.ps1\b`
	namesPython     lazy.Pattern = `(?i)\bpy(?:thon[\w.]*)?\b`
)

// RuntimeOf returns the runtime that seems to read stdin when a program is started with its arguments.
// A PowerShell that starts Python hands stdin on untouched.
func RuntimeOf(args ...string) Runtime {
	if line := strings.Join(args, " "); NamesPowerShell.In(line) && !namesPython.In(line) {
		return PowerShell
	}
	return Python
}

// Swallows reports whether a backslash right after text would be read as the second
// byte of a character. The decoder forgets everything at any ASCII byte, so text need
// only reach back to the last one. Where PowerShell would swallow a backslash, it would a quote.
func (r Runtime) Swallows(page Page, text []byte) bool {
	t := r.table(page)
	if t == nil {
		return false
	}
	for len(text) > 1 {
		_, size := t.next(text)
		text = text[size:]
	}
	return len(text) == 1 && text[0] >= 0x80 && t.pair[text[0]-0x80]['\\'] != 0
}

// Analyze returns what a hook gets when it reads payload as text in page, and parses
// that. The Damage refers to payload's bytes.
func (r Runtime) Analyze(page Page, payload []byte) Damage {
	return analyze(Damage{Page: page, Runtime: r, data: payload})
}

// table returns the runtime's decoder for a page, or nil.
func (r Runtime) table(page Page) *table {
	t, m := page.table(), page.model()
	if r == Python || m.nearest == nil {
		return t
	}
	m.consoleOnce.Do(func() { m.console = t.greedy(page) })
	return m.console
}

// greedy returns the table as .NET reads it. There a lead byte always takes the next
// byte with it, even a quote, and a pair that is no character becomes a stand-in.
func (t table) greedy(page Page) *table {
	standIn := uint16('?')
	if page == CP932 {
		standIn = '・'
	}
	for lead := 0x81; lead <= 0xfe; lead++ {
		for trail, c := range t.pair[lead-0x80] {
			if c == 0 && t.single[lead-0x80] == 0 {
				t.pair[lead-0x80][trail] = standIn
			}
		}
	}
	return &t
}

// A cure is a line of code, and where it belongs.
type cure struct{ place, code string }

// Setting [Console]::InputEncoding would come too late for $input. Without an error
// handler, reconfigure would make both of Python's streams strict.
var cures = [...][2]cure{
	Python: {
		Input:  {"to read stdin", `json.loads(sys.stdin.buffer.read().decode("utf-8"))`},
		Output: {"before printing", `sys.stdout.reconfigure(encoding="utf-8", errors="replace"); sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")`},
	},
	PowerShell: {
		Input:  {"to read stdin", `[IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd()  # in place of [Console]::In and $input`},
		Output: {"before printing", `[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)`},
	},
}

// Fix returns two lines of code that cure a hook. The one for the faulty direction is first.
// Only one of them could switch a guard off: text that was misread can be written back
// unharmed, and text that was read correctly may not fit the page.
func (r Runtime) Fix(faulty Direction) string {
	other := cures[r][Output-faulty]
	return cures[r][faulty].code + "\nand " + other.place + ": " + other.code
}

// FixWithoutEditing cures both directions of a Python hook, and open() too, from outside it.
const FixWithoutEditing = "start the hook with python -X utf8"
