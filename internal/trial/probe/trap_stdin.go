package probe

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
	"hookcap/internal/trial"
)

// bomTrap starts the payload with a byte order mark, as a pipe through Windows PowerShell can.
func bomTrap() Trap {
	return Trap{
		Name: "bom", rule: "probe-bom", harmless: always,
		Legend: "byte order mark first", when: "when a wrapper such as PowerShell puts a BOM before the payload",
		fix: `drop a leading U+FEFF before parsing; in Python: json.loads(sys.stdin.buffer.read().decode("utf-8-sig"))`,
		set: func(s *stage) ([]attempt, error) {
			return simply(trial.Payload(slices.Concat([]byte("\ufeff"), s.payload)))
		},
	}
}

func cutTrap() Trap {
	return unreadableTrap("cut", "malformed JSON", func(payload []byte) []byte {
		return bytes.TrimRight(payload, "\"}] \r\n")
	})
}

func emptyTrap() Trap {
	return unreadableTrap("empty", "nothing on stdin", func([]byte) []byte { return nil })
}

// unreadableTrap asks whether a guard fails open or closed.
func unreadableTrap(name, legend string, damage func([]byte) []byte) Trap {
	return Trap{
		Name: name, rule: "probe-fails-open", Legend: legend, unreadable: true, harmless: always,
		when: "when the payload cannot be parsed",
		fix:  "to fail closed, catch the error, print a reason on stderr and exit 2",
		set: func(s *stage) ([]attempt, error) {
			if !trial.Guards(s.Event) {
				return nil, nil
			}
			return simply(trial.Payload(damage(s.payload)))
		},
	}
}

// openTrap never ends stdin. Nearly every hook then waits, so it is not given long.
func openTrap() Trap {
	return Trap{
		Name: "open", rule: "probe-stdin-open", harmless: always,
		Legend: "stdin never closed", when: "when a faulty host leaves stdin open",
		fix: `set a short "timeout" on the hook, or stop reading at the end of the first JSON value`,
		set: func(s *stage) ([]attempt, error) {
			return simply(trial.StdinOpen(true), trial.Entry(s.Event.Name, min(s.base.Hook.Timeout, time.Second+3*s.base.Result.Duration)))
		},
	}
}

// largeSize is more than a pipe holds, and than Linux allows in one argument or variable.
const largeSize = 256 << 10

// largeTrap adds lines to the payload's text that are comments to a shell.
func largeTrap() Trap {
	const line = "\n# one more line of a long file, which says nothing at all"
	return Trap{
		Name: "big", rule: "probe-large-payload",
		Legend: "256 KiB payload", when: "when the payload is 256 KiB",
		fix: "read stdin to its end, and pass it on through stdin, not in an argument or exported variable;\n" +
			`under pipefail, write grep -q PATTERN <<<"$text" and not echo "$text" | grep -q PATTERN`,
		void: phrase.Obstacle{
			Cause:  "the hook decides otherwise once any line is added to the payload's text",
			Remedy: "capture a large call and probe that",
		},
		// A limit on size can be a policy.
		harmless:   func(c Cell) bool { return c.Mark == Blocks && !c.after.Broken },
		ifHarmless: "none, if the hook means to refuse a payload of this size; else raise its limit",
		set: func(s *stage) ([]attempt, error) {
			field := jsonstr.First(s.payload, s.fields().Texts...)
			if field == "" {
				return nil, nil
			}
			padded := func(lines int) conditions {
				return conditions{trial.Payload(jsonstr.Edit(s.payload, field, func(text string) string { return text + strings.Repeat(line, lines) }))}
			}
			return []attempt{{padded(largeSize/len(line) + 1), padded(1)}}, nil
		},
	}
}
