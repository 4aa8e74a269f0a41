// Package settings holds what agents' settings files say about hooks: one tree for
// JSON, TOML and YAML with the bytes of each value, the hooks found in it, and edits
// to it as data. Which files an agent reads, and how, is up to that agent's package.
//
// Reading never fails. Whatever is wrong with a file, from a stray comma to its
// being a folder, is a [Problem] of that [File], with the consequence that the
// agent draws. Hooks that the agent will not run are listed too, each with the reason.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"hookcap/internal/home"
)

// A Config is all that one agent reads for one project.
type Config struct {
	Project home.Project
	Files   []*File // those that exist; where two set a value, the later one wins
	Hooks   []*Hook // of all Files, in order, live or not
	// Unread names the places that the agent may take hooks or switches from, and hookcap cannot read.
	Unread []string

	seen map[string]bool
}

// Read adds a file and returns it. It returns nil if the file is absent or was read before.
func (c *Config) Read(interpret Interpreter, scope Scope, path ...string) *File {
	name := filepath.Join(path...)
	if !c.First(name) {
		return nil
	}
	return c.Add(Read(interpret, name, scope))
}

// First reports whether a path comes up for the first time.
func (c *Config) First(path string) bool {
	if c.seen == nil {
		c.seen = map[string]bool{}
	}
	first := !c.seen[path]
	c.seen[path] = true
	return first
}

// Searched reports whether the files were looked for as the agent does, and not given by a user.
func (c *Config) Searched() bool { return c.seen != nil }

// Add adds a file and its hooks, unless it is nil, and returns it.
func (c *Config) Add(f *File) *File {
	if f != nil {
		c.Files, c.Hooks = append(c.Files, f), append(c.Hooks, f.Hooks...)
	}
	return f
}

// AddIfAboutHooks adds a file whose main job is another, such as a manifest, if it has hooks or problems.
func (c *Config) AddIfAboutHooks(f *File) {
	if f != nil && len(f.Hooks)+len(f.Problems) > 0 {
		c.Add(f)
	}
}

// Claim marks the files from an index on as a plugin's.
func (c *Config) Claim(first int, id, root string) {
	for _, f := range c.Files[first:] {
		f.PluginID, f.PluginRoot = id, root
	}
}

// Tree returns the content of a JSON file that only leads to hooks, such as a list of plugins.
// It returns nil for one that is absent, blank or broken, and names a broken one in Unread.
func (c *Config) Tree(path ...string) *Node {
	f := Read(func(f *File) { f.Decode(Comments | Lenient) }, filepath.Join(path...), "")
	if f == nil {
		return nil
	}
	if p, broken := f.Fatal(); broken {
		c.Unread = append(c.Unread, fmt.Sprintf("%s (line %d: %s)", f.Path, p.Line, p.Message))
		return nil
	}
	return f.Root
}

// Setting returns the value under some keys that counts, and its file. Both are nil if no file gives one.
func (c *Config) Setting(keys ...string) (*Node, *File) {
	for _, f := range slices.Backward(c.Files) {
		if n := f.Root.Get(keys...); n != nil && !f.Dropped && f.Scope != Plugin {
			return n, f
		}
	}
	return nil, nil
}

// Env returns the value that the settings give an environment variable, and the
// file that it comes from. The file is nil if none sets it.
func (c *Config) Env(name string) (value string, from *File) {
	for _, f := range c.Files {
		if v, ok := f.Env[name]; ok && !f.Dropped {
			value, from = v, f
		}
	}
	return value, from
}

// Live returns the hooks that the agent runs.
func (c *Config) Live() []*Hook {
	return slices.DeleteFunc(slices.Clone(c.Hooks), func(h *Hook) bool { return !h.Live() })
}

// UserDir returns the folder that a variable names, or else one in the user's
// home. It returns "" if there is neither.
func UserDir(variable, name string) string {
	if dir := os.Getenv(variable); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	dir, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}

// ManagedDir returns the folder of the administrator's settings on this system. Tests and the demo
// put another in its place.
func ManagedDir(linux, darwin, windows string) string {
	bySystem := map[string]string{"darwin": darwin, "windows": windows}
	return cmp.Or(os.Getenv("HOOKCAP_MANAGED_DIR"), bySystem[runtime.GOOS], linux)
}

// Environ returns the variables that the settings give to hooks, as NAME=VALUE. A later one wins.
func (c *Config) Environ() (env []string) {
	for _, f := range c.Files {
		for _, name := range slices.Sorted(maps.Keys(f.Env)) {
			if !f.Dropped {
				env = append(env, name+"="+f.Env[name])
			}
		}
	}
	return env
}
