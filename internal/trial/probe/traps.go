package probe

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
)

// A Trap is one condition that is known to break hooks.
type Trap struct {
	Name string // in --trap and above its column

	rule   string // a promise to scripts
	legend string
	when   string // the condition, to begin a finding
	fix    string

	// set returns the trials for one payload: none where the trap does not apply,
	// and an error where it cannot take effect.
	set      func(*stage) ([]attempt, error)
	severity func(cell) diagnose.Severity
	// void says why a trial shows nothing when its control fails too.
	void string

	page codepage.Page
	// unreadable is set when the payload cannot be read, so that to block is right.
	unreadable bool
	// diagnosable is set when doctor's fix for the failed run, if it has one, is better than fix.
	diagnosable bool
}

// An attempt is one run under a trap.
type attempt struct {
	trapped setup
	// control has all that the trap needed to change but the condition itself. It
	// is nil if the trap changed nothing else.
	control *setup
}

// A stage is where a trap is set for one payload.
type stage struct {
	*Hook
	base    *run // with no trap
	scratch []string
}

func (s *stage) plain() setup { return s.base.setup }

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

func warning(cell) diagnose.Severity { return diagnose.Warning }

// note suits a condition that neither host brings about by itself.
func note(cell) diagnose.Severity { return diagnose.Note }

func warningUnless(harmless bool) diagnose.Severity {
	if harmless {
		return diagnose.Note
	}
	return diagnose.Warning
}
