package trace

import (
	"fmt"
	"path/filepath"
	"slices"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// A stand-in notes the status and the stderr of a program that a shell script starts.

// starters get no stand-in, as the programs that they start would then have none.
const starters = "sh bash env xargs sudo nohup setsid time"

// programs returns the programs on PATH that the hook's shell source names.
func (s *session) programs() (names []string) {
	for _, src := range s.program.Sources {
		for _, st := range src.ShellSteps() {
			name := st.Program.Value
			if name != "" && name == phrase.BaseName(name) && !phrase.Listed(starters, name) && s.run.Setting.Disk.Program(s.path, name) != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// functionName is a path that bash takes as the name of a function, which cannot be quoted.
const functionName lazy.Pattern = `^[\w./][\w./-]*$`

// functions returns bash source that puts the stand-in before each program that is started by its path,
// such as ./gradlew. It leaves out the hook's own scripts that a tracer gets into.
func (s *session) functions() (source []byte) {
	if s.bash() == "" {
		return nil
	}
	for _, name := range s.program.ByPath {
		// A relative path most often starts from one of these.
		project, _ := s.run.Setting.Vars(script.RepositoryRoot)
		places := []string{filepath.Join(s.run.Setting.Dir, name), filepath.Join(project, name)}
		if filepath.IsAbs(name) {
			places = []string{name}
		}
		i := slices.IndexFunc(places, files.Runnable)
		if i < 0 || !functionName.In(name) || phrase.Listed(starters, phrase.BaseName(name)) {
			continue
		}
		if src := s.run.Setting.Disk.Script(places[i], ""); src.Text == "" || isSh(src.Shebang()) || !s.isOwn(src.Path) {
			source = fmt.Appendf(source, "function %s { \"$HOOKCAP_TRACE/standin.sh\" %[1]s \"$@\" || return; }\n", name)
		}
	}
	return source
}
