package common

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/shell"
)

// Args are the arguments that an agent is started with.
type Args []string

// An Option is one use of a flag that takes a value.
type Option struct {
	Name, Value string
	Start, End  int // it is args[Start:End]
}

// Options finds the uses of flags that take a value, in each spelling: "--name
// value", "--name=value", and for a short flag also "-nvalue".
func (a Args) Options(names ...string) []Option {
	var found []Option
	args := a.beforeDashes()
	for i := 0; i < len(args); i++ {
		for _, name := range names {
			rest, ok := strings.CutPrefix(args[i], name)
			if ok && rest == "" && i+1 < len(args) {
				found = append(found, Option{name, args[i+1], i, i + 2})
				i++
				break
			}
			if ok && rest != "" && (rest[0] == '=' || len(name) == 2) {
				found = append(found, Option{name, strings.TrimPrefix(rest, "="), i, i + 1})
			}
		}
	}
	return found
}

// Last returns the use that counts, of a flag that takes one value.
func (a Args) Last(names ...string) (Option, bool) {
	found := a.Options(names...)
	if len(found) == 0 {
		return Option{}, false
	}
	return found[len(found)-1], true
}

// Has reports whether a flag that takes no value is given.
func (a Args) Has(name string) bool { return slices.Contains(a.beforeDashes(), name) }

func (a Args) beforeDashes() []string {
	if i := slices.Index(a, "--"); i >= 0 {
		return a[:i]
	}
	return a
}

// Only returns the uses of some flags that take a value, each as "name=value".
func (a Args) Only(names ...string) (kept []string) {
	for _, o := range a.Options(names...) {
		kept = append(kept, o.Name+"="+o.Value)
	}
	return kept
}

// Under returns a path that an argument or a setting gives, for an agent that works in dir. Links stay as they are.
func Under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// PlainArgv is [agent.Agent.Argv] for an agent whose shell is not known.
func PlainArgv(name, text string) []string {
	if name == shell.PowerShell || runtime.GOOS == "windows" {
		return []string{shell.FindPowerShell(), "-NoProfile", "-Command", text}
	}
	return []string{"/bin/sh", "-c", text}
}
