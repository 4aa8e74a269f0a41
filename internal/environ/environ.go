// Package environ edits lists of NAME=VALUE, and says which variables may be
// recorded. The environment holds API keys, so the value of any other is never stored.
package environ

import (
	"runtime"
	"slices"
	"strings"
)

// Encoding lists the variables that decide how a hook turns bytes into text.
// They are the only ones applied from a stranger's capture.
var Encoding = []string{
	"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "LC_COLLATE", "LC_NUMERIC", "LC_TIME",
	"PYTHONUTF8", "PYTHONIOENCODING", "PYTHONLEGACYWINDOWSSTDIO", "PYTHONCOERCECLOCALE",
}

// Setting lists the variables that say where programs are found. They are recorded too.
var Setting = []string{"PATH", "PATHEXT", "SHELL", "MSYSTEM", "TZ", "VIRTUAL_ENV", "PYTHONPATH"}

// Split returns the values of the variables that are in Encoding or among recorded,
// and the sorted names of all others.
func Split(env, recorded []string) (values map[string]string, otherNames []string) {
	values = map[string]string{}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		if slices.Contains(Encoding, name) || slices.Contains(recorded, name) {
			values[name] = value
		} else if name != "" {
			otherNames = append(otherNames, name)
		}
	}
	slices.Sort(otherNames)
	return values, otherNames
}

// Get returns a variable's value in env.
func Get(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); sameName(key, name) {
			return value
		}
	}
	return ""
}

// Unset returns a copy of env without a variable.
func Unset(env []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return sameName(key, name)
	})
}

// Set returns a copy of env in which a variable has the given value.
func Set(env []string, name, value string) []string {
	return append(Unset(env, name), name+"="+value)
}

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}
