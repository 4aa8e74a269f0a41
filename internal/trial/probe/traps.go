package probe

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/codepage"
	"hookcap/internal/phrase"
	"hookcap/internal/trial"
)

// A Trap is one condition that is known to break hooks.
type Trap struct {
	Name   string // in --trap and above its column
	Legend string
	Page   codepage.Page // the code page that it sets, if any

	rule string // a promise to scripts
	when string // the condition, as a finding words it
	fix  string
	// cause, if it is set, says what is particular to the agent.
	cause func(*agent.Facts) string

	// set returns the attempts for one payload: none where the trap does not apply,
	// and an error where it cannot take effect.
	set func(*stage) ([]attempt, error)
	// harmless says when a flip is only worth a note. Without it, each flip is a warning.
	harmless func(Cell) bool
	// ifHarmless, if it is set, is said there in place of fix.
	ifHarmless string
	// void says why an attempt shows nothing when its control fails too.
	void phrase.Obstacle
	// unreadable is set when the payload cannot be read, so that to block is right.
	unreadable bool
	// diagnosable is set when doctor's fix for the failed run, if it has one, is better than fix.
	diagnosable bool
}

// An attempt is one run under a trap.
type attempt struct {
	trapped conditions
	// control makes the trap's other changes, such as to the payload, without the condition
	// that is being tested. It is nil if the trap makes no other changes.
	control conditions
}

type conditions = []trial.Condition

// simply returns the one attempt of a trap that needs no control.
func simply(trapped ...trial.Condition) ([]attempt, error) { return []attempt{{trapped: trapped}}, nil }

// A stage is where a trap is set for one payload.
type stage struct {
	*Hook
	base    *run // with no trap
	payload []byte
	scratch []string
}

// tempDir makes a folder that lasts for the stage's trials.
func (s *stage) tempDir(parent string) (string, error) {
	dir, err := os.MkdirTemp(parent, "hookcap-probe-")
	if err == nil {
		s.scratch = append(s.scratch, dir)
	}
	return dir, err
}

func (s *stage) clear() {
	for _, path := range s.scratch {
		_ = os.RemoveAll(path) // a hook's background child may still hold a file
	}
}

// Traps returns the traps with the given names, or all of them if there are none.
func Traps(names ...string) ([]Trap, error) {
	var all []Trap
	for _, page := range codepage.All() {
		all = append(all, pageTrap(page))
	}
	all = append(all, folderTrap(), spaceTrap(), bomTrap(), cutTrap(), emptyTrap(), openTrap(), largeTrap(), pathTrap(), powerShellTrap())
	var known []string
	for _, trap := range all {
		known = append(known, trap.Name)
	}
	chosen := make([]string, len(names))
	for i, name := range names {
		if chosen[i] = strings.ToLower(name); !slices.Contains(known, chosen[i]) {
			return nil, fmt.Errorf("there is no trap %q; use %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(all, func(t Trap) bool { return len(chosen) > 0 && !slices.Contains(chosen, t.Name) }), nil
}

// always makes a note of each flip. It suits a condition that no agent brings about by itself.
func always(Cell) bool { return true }
