package agent

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/environ"
)

// LosesExit2 reports whether a release lets PowerShell turn a program's exit 2 into 1.
// A release that is unknown counts as current.
func (f *Facts) LosesExit2(version string) bool {
	return UpTo(version, f.LastToLoseExit2)
}

// Exit2Releases says which releases lose the 2, in a clause.
func (f *Facts) Exit2Releases() string {
	return fmt.Sprintf("%s %s and older lose the 2; %s keeps it", f.Title, f.LastToLoseExit2, f.Version)
}

// As returns the variable that makes [Agent.Argv] answer for a release, if one is named.
func (f *Facts) As(version string) []string {
	if version == "" {
		return nil
	}
	return []string{f.VersionVar + "=" + version}
}

// RunningVersion returns the release of the agent that started this process, or "".
// Variables in env override this process's.
func (f *Facts) RunningVersion(env ...string) string {
	value := cmp.Or(environ.Get(env, f.VersionVar), os.Getenv(f.VersionVar))
	// The variable may be shared with other agents, and then reads name_1-2-3_role.
	if parts := strings.Split(value, "_"); len(parts) == 3 && strings.HasPrefix(parts[0], f.Name) {
		value = strings.ReplaceAll(parts[1], "-", ".")
	}
	if _, ok := release(value); !ok {
		return ""
	}
	return value
}

// Older reports whether a release such as "2.1.200" came before another. A
// version that is unknown counts as current.
func Older(version, than string) bool {
	a, okA := release(version)
	b, okB := release(than)
	return okA && okB && slices.Compare(a[:], b[:]) < 0
}

func release(version string) (numbers [3]int, ok bool) {
	version, _, _ = strings.Cut(version, "-")
	for i := range numbers {
		var part string
		var err error
		part, version, _ = strings.Cut(version, ".")
		if numbers[i], err = strconv.Atoi(part); err != nil {
			return numbers, false
		}
	}
	return numbers, true
}

// Newer reports whether a release came after all that the facts were checked against.
func (f *Facts) Newer(version string) bool { return Older(f.Version, version) }

// Checked names what the facts rest on, such as "Codex 0.177.3".
func (f *Facts) Checked() string {
	return f.Title + " " + cmp.Or(f.Version, "as documented in "+f.Documented)
}

// UpTo reports whether a release is a given one, or came before it. A version that is unknown counts as current.
func UpTo(version, last string) bool { return version != "" && version == last || Older(version, last) }
