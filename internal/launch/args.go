package launch

import (
	"slices"
	"strings"
)

// An option is one use of a flag among an agent's arguments.
type option struct {
	name, value string
	start, end  int // it is args[start:end]
}

// options finds the uses of flags that take a value, in each spelling: "--name
// value", "--name=value", and for a short flag also "-nvalue".
func options(args []string, names ...string) []option {
	var found []option
	args = beforeDashes(args)
	for i := 0; i < len(args); i++ {
		for _, name := range names {
			rest, ok := strings.CutPrefix(args[i], name)
			if ok && rest == "" && i+1 < len(args) {
				found = append(found, option{name, args[i+1], i, i + 2})
				i++
				break
			}
			if ok && rest != "" && (rest[0] == '=' || len(name) == 2) {
				found = append(found, option{name, strings.TrimPrefix(rest, "="), i, i + 1})
			}
		}
	}
	return found
}

// lastOption returns the use that counts, of a flag that takes one value.
func lastOption(args []string, names ...string) (option, bool) {
	found := options(args, names...)
	if len(found) == 0 {
		return option{}, false
	}
	return found[len(found)-1], true
}

func hasFlag(args []string, name string) bool { return slices.Contains(beforeDashes(args), name) }

func beforeDashes(args []string) []string {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i]
	}
	return args
}
