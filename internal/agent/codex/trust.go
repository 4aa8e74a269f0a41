package codex

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/settings"
)

// A store is the trust state in the user's configuration.
//
// Codex has two gates. A project's hooks need the project to be trusted, and every hook
// that is not an administrator's needs a trusted hash under its key. hookcap only reads
// that state: giving trust is up to the user, in Codex.
type store struct {
	projects map[string]bool // by path; false for one marked untrusted
	hashes   map[string]string
	disabled map[string]bool

	keysByHash map[string][]string // each list is sorted
}

// readTrust collects the trust state. A project cannot vouch for itself.
func readTrust(all []*settings.File) *store {
	s := &store{projects: map[string]bool{}, hashes: map[string]string{}, disabled: map[string]bool{}, keysByHash: map[string][]string{}}
	for _, f := range all {
		if f.Format != settings.TOML || f.Scope == settings.Project {
			continue
		}
		for _, project := range f.Root.Get("projects").Members() {
			if level := project.Get("trust_level"); level != nil {
				s.projects[project.Key] = level.Str() == "trusted"
			}
		}
		if f.Scope == settings.Managed {
			continue
		}
		for _, state := range f.Root.Get("hooks", "state").Members() {
			if hash := state.Get("trusted_hash"); hash.Is(settings.String) {
				// A plugin's hook has a second digest after a slash. It is of the plugin's files, and is not checked here.
				s.hashes[state.Key], _, _ = strings.Cut(hash.Text, "/")
			}
			if enabled := state.Get("enabled"); enabled.Is(settings.Bool) {
				s.disabled[state.Key] = enabled.IsFalse()
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.hashes)) {
		s.keysByHash[s.hashes[key]] = append(s.keysByHash[s.hashes[key]], key)
	}
	return s
}

// refuseProject applies the first gate, and returns nil if it is open. The first of dirs
// that has an entry decides: the folder that holds the settings, then the repository's root.
// With trustNew, a project that has no entry passes.
func (s *store) refuseProject(trustNew bool, dirs ...string) *settings.Distrust {
	refused := func(dir, why string) *settings.Distrust {
		return &settings.Distrust{
			Project: true, Why: "the project " + dir + " " + why,
			Fix:  "# in your own config.toml\n[projects." + settings.Quote(dir) + "]\ntrust_level = \"trusted\"",
			Hint: "there are two gates: once the project is trusted, each hook must be too, in /hooks",
		}
	}
	paths := slices.Sorted(maps.Keys(s.projects))
	for _, dir := range dirs {
		// Unlike a hook's key, a project's is tried with links resolved too.
		if i := slices.IndexFunc(paths, func(path string) bool { return samePath(path, dir) || samePath(path, files.FollowLinks(dir)) }); i < 0 {
			continue
		} else if s.projects[paths[i]] {
			return nil
		}
		return refused(dir, "is not trusted")
	}
	if trustNew {
		return nil
	}
	why := "is not trusted"
	for _, path := range paths {
		for _, dir := range dirs {
			if s.projects[path] && (strings.EqualFold(path, dir) || files.FollowLinks(path) == files.FollowLinks(dir)) {
				why = "is trusted only as " + path + ", and paths are compared exactly"
			}
		}
	}
	return refused(dirs[len(dirs)-1], why)
}

// refuseHook applies the second gate, and returns nil if it is open. With bypass, only
// a hook that is switched off is refused.
func (s *store) refuseHook(h identity, bypass bool) *settings.Distrust {
	const trustIt = "start codex in this folder, open /hooks, review the hook and trust it"
	key, hash := h.key(), h.hash()
	refused := func(why, fix, hint string) *settings.Distrust {
		return &settings.Distrust{Why: why, Fix: fix, Key: key, Hint: hint, Chosen: s.disabled[key]}
	}
	stored := s.hashes[key]
	refusal := refused("it has never been trusted", trustIt, "")
	switch {
	case s.disabled[key]:
		return refused("it is switched off in /hooks", "switch it on in /hooks, if it should run", "")
	case bypass || stored == hash:
		return nil
	case stored == h.early().hash():
		refusal = refused("it was trusted in a release that ignores one of its fields, and from "+facts.Version+" on that counts as a change", trustIt,
			"Codex "+lastEarly+` still runs it, without "onFailure"`)
	case stored != "":
		refusal = refused("it has changed since it was trusted", trustIt, "any edit to its command, matcher or timeout takes trust away")
	}
	for _, other := range s.keysByHash[hash] {
		misspelt := func(how string) *settings.Distrust {
			return refused("it is trusted only as "+other+", "+how, trustIt+", or always start it by the path that is trusted",
				"paths are compared exactly, as the agent was given them")
		}
		switch source := other[:max(0, strings.LastIndex(other, h.eventPart()))]; {
		case source == h.Source:
			return refused("it has moved since it was trusted as "+other, trustIt, "trust goes by position: a hook added above takes it from those below")
		case strings.EqualFold(source, h.Source):
			refusal = misspelt("in another letter case")
		case filepath.IsAbs(source) && files.FollowLinks(source) == files.FollowLinks(h.Source):
			refusal = misspelt("another path to the same file")
		}
	}
	return refusal
}

func samePath(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}
