package cli

import (
	"os"
	"slices"

	"github.com/spf13/pflag"

	"hookcap/internal/history"
	"hookcap/internal/phrase"
)

const probePurpose = "try the hooks under the traps that are known to break them"

// suggest ends the output with a command to run next, and what that is for. It is only for a
// person at a terminal, so that a table in a pipe or a file stays a table.
func (a *app) suggest(purpose string, args ...string) {
	if a.out.Width > 0 && a.forPeople() {
		_ = a.flush() // the last flush reports the error
		a.out.Next(purpose, args)
	}
}

// carryOn suggests a command on the same calls. That gets the FILE, the PROGRAM and the flags that
// both commands take, and then more flags. An --id among those takes the place of the filters.
func (s *selection) carryOn(purpose, command string, more ...string) {
	if info, err := os.Stat(s.file()); s.file() == "-" || err == nil && !info.Mode().IsRegular() {
		return // a pipe cannot be read again
	}
	next, _, _ := s.cmd.Root().Find([]string{command})
	args := append([]string{command}, s.files...)
	s.cmd.Flags().Visit(func(flag *pflag.Flag) {
		shared := next.Flags().Lookup(flag.Name) != nil && !phrase.Listed("output yes dry-run json format", flag.Name)
		if shared && !slices.Contains(more, "--"+flag.Name) && (s.filters.Lookup(flag.Name) == nil || !slices.Contains(more, "--id")) {
			args = append(args, typed(flag)...)
		}
	})
	if args = append(args, more...); len(s.program) > 0 {
		args = slices.Concat(args, []string{"--"}, s.program)
	}
	s.suggest(purpose, args...)
}

// typed returns the arguments that give a flag its value.
func typed(flag *pflag.Flag) (args []string) {
	values := []string{flag.Value.String()}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	for _, value := range values {
		if flag.NoOptDefVal == "" {
			args = append(args, "--"+flag.Name, value)
		} else if value == flag.NoOptDefVal {
			args = append(args, "--"+flag.Name)
		}
	}
	return args
}

// A tellingCall is the call that is most worth a look: the last that went wrong, or else the last.
type tellingCall struct {
	id    string
	wrong bool
}

func (t *tellingCall) consider(id string, wrong bool) {
	if wrong || !t.wrong {
		*t = tellingCall{history.ShortID(id), wrong}
	}
}
