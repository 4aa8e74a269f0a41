// Package trust predicts whether Codex will run a hook, and says why not.
//
// Codex has two gates. A project's hooks need the project to be trusted, and
// every hook that is not an administrator's needs a trusted hash under its key.
// The package only reads that state: giving trust is up to the user, in Codex.
package trust

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// State is the outcome of both gates for one hook.
type State string

// The states. Only a Trusted hook runs.
const (
	Trusted          State = "trusted"
	UntrustedProject State = "untrusted-project"
	Disabled         State = "disabled"     // switched off with enabled = false
	MissingHash      State = "missing-hash" // never trusted
	ChangedHash      State = "changed-hash" // edited since it was trusted
	Moved            State = "moved"        // trusted at another position in its file
	OtherCase        State = "other-case"   // trusted under a path in another letter case
	OtherPath        State = "other-path"   // trusted under another path to the same file, through a link
)

// A Status is one hook's standing.
type Status struct {
	State State
	Hook  Hook
	// Project is the folder that needs trust, with UntrustedProject.
	Project string
	// Near is the stored key that almost applies: a hook's with Moved, OtherCase and
	// OtherPath, and sometimes a project's with UntrustedProject.
	Near string
	// Partial reports that Codex also hashes a plugin's files, which is not checked here.
	Partial bool
}

// Explain says in a clause why the hook does or does not run.
func (s Status) Explain() string {
	switch s.State {
	case Trusted:
		return "it is trusted"
	case UntrustedProject:
		if s.Near != "" {
			return "the project " + s.Project + " is trusted only as " + s.Near + ", and paths are compared exactly"
		}
		return "the project " + s.Project + " is not trusted"
	case Disabled:
		return "it is switched off in /hooks"
	case ChangedHash:
		return "it has changed since it was trusted"
	case Moved:
		return "it has moved since it was trusted as " + s.Near
	case OtherCase:
		return "it is trusted only as " + s.Near + ", in another letter case"
	case OtherPath:
		return "it is trusted only as " + s.Near + ", another path to the same file"
	default:
		return "it has never been trusted"
	}
}

// A Store is the trust state in the user's configuration.
type Store struct {
	Projects map[string]bool // by path; false for one marked untrusted
	Hashes   map[string]string
	Disabled map[string]bool

	keysByHash map[string][]string
}

// RefuseProject applies the first gate, and returns nil if it is open. The first
// of dirs that has an entry decides: the folder that holds .codex, then the
// repository's root.
func (s *Store) RefuseProject(dirs ...string) *Status {
	refused := &Status{State: UntrustedProject, Project: dirs[len(dirs)-1]}
	paths := slices.Sorted(maps.Keys(s.Projects))
	for _, dir := range dirs {
		for _, path := range paths {
			// Unlike a hook's key, a project's is tried with links resolved too.
			if !samePath(path, dir) && !samePath(path, resolve(dir)) {
				continue
			}
			if s.Projects[path] {
				return nil
			}
			refused.Project = dir
			return refused
		}
	}
	for _, path := range paths {
		for _, dir := range dirs {
			if s.Projects[path] && (strings.EqualFold(path, dir) || resolve(path) == resolve(dir)) {
				refused.Near = path
			}
		}
	}
	return refused
}

// Check applies the second gate.
func (s *Store) Check(h Hook) Status {
	key, hash := h.Key(), h.Hash()
	// A plugin's hook has a second digest, of the plugin's files, after a slash.
	stored, _, partial := strings.Cut(s.Hashes[key], "/")
	status := Status{State: MissingHash, Hook: h, Partial: partial}
	switch {
	case s.Disabled[key]:
		status.State = Disabled
		return status
	case stored == hash:
		status.State = Trusted
		return status
	case stored != "":
		status.State = ChangedHash
	}
	for _, other := range s.keysOf(hash) {
		i := strings.LastIndex(other, h.eventPart())
		if i < 0 {
			continue
		}
		switch source := other[:i]; {
		case source == h.Source:
			return Status{State: Moved, Hook: h, Near: other}
		case strings.EqualFold(source, h.Source):
			status.State, status.Near = OtherCase, other
		case filepath.IsAbs(source) && resolve(source) == resolve(h.Source):
			status.State, status.Near = OtherPath, other
		}
	}
	return status
}

// keysOf returns the keys under which a hash is trusted, sorted.
func (s *Store) keysOf(hash string) []string {
	if s.keysByHash == nil {
		s.keysByHash = map[string][]string{}
		for _, key := range slices.Sorted(maps.Keys(s.Hashes)) {
			stored, _, _ := strings.Cut(s.Hashes[key], "/")
			s.keysByHash[stored] = append(s.keysByHash[stored], key)
		}
	}
	return s.keysByHash[hash]
}

func samePath(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
