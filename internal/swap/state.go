package swap

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

const (
	stateName    = "swap.json"
	stateVersion = 1
	lockWait     = 30 * time.Second
)

// A state lists the files that a project's swap touches. Each is listed before it
// is edited. The files themselves say how to undo the edits, so a state that is
// lost or damaged reads as an empty one.
type state struct {
	Version int      `json:"version"`
	Root    string   `json:"root,omitzero"`   // the project's folder
	Binary  string   `json:"binary,omitzero"` // the hookcap that the shim starts
	Hosts   []string `json:"hosts,omitzero"`  // the agents that are captured; none means the default one
	Files   []record `json:"files"`
}

type record struct {
	Path string `json:"path"`
	// Shared marks a file that other projects load too. It stays wrapped for as
	// long as any project lists it.
	Shared bool `json:"shared,omitzero"`
	// Shim is the prefix that the file was given, and Interim the value that stands
	// in for it while Off waits for the agent.
	Shim    string  `json:"shim,omitzero"`
	Interim *string `json:"interim,omitzero"`
}

func readState(dir string) (state, error) {
	var s state
	path := filepath.Join(dir, stateName)
	content, _ := os.ReadFile(path)
	if json.Unmarshal(content, &s) != nil {
		return state{}, nil //nolint:nilerr // the settings alone are enough to undo a swap
	}
	if s.Version > stateVersion {
		return state{}, fmt.Errorf("%s is from a later hookcap (format %d); use that release", path, s.Version)
	}
	return s, nil
}

func (s *state) save(dir string) error {
	s.Version = stateVersion
	content, err := json.Marshal(s, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return files.WriteOwn(filepath.Join(dir, stateName), append(content, '\n'), 0o600)
}

// covers reports whether the swap is for an agent.
func (s *state) covers(a agent.Agent) bool {
	return slices.Contains(s.Hosts, a.Facts().Name) || s.Hosts == nil && a == agents.Default()
}

// turnedOn returns the agents that capture is on for.
func turnedOn(project home.Project) []agent.Agent {
	saved, _ := readState(project.State)
	return slices.DeleteFunc(agents.All(), func(a agent.Agent) bool { return !files.Exists(project.Marker()) || !saved.covers(a) })
}

// Current returns the agent that a project's capture is on for, or else the default one.
func Current(project home.Project) agent.Agent { return append(turnedOn(project), agents.Default())[0] }

// RootOf returns the folder in which a project's capture was turned on, or "" once it is off.
func RootOf(project home.Project) string {
	saved, _ := readState(project.State)
	return saved.Root
}

// record returns the record of a file, which it adds if need be. The pointer
// holds until the next call.
func (s *state) record(path string) *record {
	i := slices.IndexFunc(s.Files, func(r record) bool { return r.Path == path })
	if i < 0 {
		i, s.Files = len(s.Files), append(s.Files, record{Path: path})
	}
	return &s.Files[i]
}

// sharedWithOthers returns the files that other projects keep wrapped, with the
// folder of one such project. A project that has been deleted or moved has no say.
func sharedWithOthers(project home.Project) map[string]string {
	paths := map[string]string{}
	all, _ := home.All() // the project has been found in the same folder
	for _, other := range all {
		if other.State == project.State || !files.Exists(other.Marker()) {
			continue
		}
		s, _ := readState(other.State)
		for _, r := range s.Files {
			if r.Shared && files.Exists(s.Root) {
				paths[r.Path] = s.Root
			}
		}
	}
	return paths
}

// lock keeps out every other On and Off, whatever its project: some files are
// shared. If the lock's file cannot be made, it goes on without: nobody else can hold it then, and Off must still work.
func lock(ctx context.Context) (unlock func(), err error) {
	own, err := home.Dir()
	if err != nil {
		return nil, err
	}
	_ = os.MkdirAll(own, 0o700)
	file := flock.New(filepath.Join(own, "swap.lock"))
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	if _, err := file.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another `hookcap on` or `hookcap off` has held %s for %v; end it and try again", file.Path(), lockWait)
	}
	return func() { _ = file.Close() }, nil
}

// editFile applies a change to one of the user's files, and names the file in any error.
func editFile(path string, change files.Change) (changed bool, err error) {
	changed, err = files.Edit(path, change)
	if problem, ok := errors.AsType[*settings.Problem](err); ok {
		return false, fmt.Errorf("%s:%w; mend the file and try again", path, problem)
	} else if err != nil {
		return false, fmt.Errorf("cannot edit %s: %w", path, err)
	}
	return changed, nil
}
