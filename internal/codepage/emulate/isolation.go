package emulate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// A Python that never loads the emulation leaves no notes, so it can only be found
// in the text that starts it. That is read as words, not as shell syntax, so a line
// that never runs can withhold a pass, and a Python behind another name is missed.

const (
	maxScripts    = 32
	maxScriptSize = 256 << 10
)

const (
	quotedWord   lazy.Pattern = `(?:"[^"\n]*"|'[^'\n]*'|[^\s;|&<>"'])+`
	commentLine  lazy.Pattern = `(?m)^[ \t]*#(?:[^!\n].*)?$`
	shellShebang lazy.Pattern = `^#!.*\b(?:ba|da|k|z)?sh\b`
	setsPath     lazy.Pattern = `\bPYTHONPATH[ \t]*=.*`
	unsetsPath   lazy.Pattern = `(?:\bunset(?:[ \t]+[\w-]+)*[ \t]+|[ \t]-u[ \t]*|--unset[= ])["']?PYTHONPATH\b`
	clearsEnv    lazy.Pattern = `\benv(?:[ \t]+(?:-[uC][ \t]+\S+|-\S+))*[ \t]+(?:-|-i|--ignore-environment)[ \t]`
	// As in $PYTHON, ${VENV_PY:-python3} and %py%.
	pythonVariable lazy.Pattern = `(?i)^[$%]\{?(?:\w*python\w*|(?:\w*_)?py\d*(?:_\w*)?)(?:[:}%-].*)?$`
)

// A starter is text that may start a Python: a command line, or a shell script.
type starter struct {
	script string // its path, or "" for a command line
	text   string
}

// findIsolation says why some Python of the hook cannot have been emulated, or
// returns nil. It follows the commands into the shell scripts that they name.
func findIsolation(run Run, env, started []string) error {
	var queue []starter
	for _, command := range append(started, strings.Join(run.Args, " ")) {
		queue = append(queue, starter{text: command})
	}
	seen, scripts := map[string]bool{}, 0
	follow := func(paths ...string) {
		for _, path := range paths {
			if !filepath.IsAbs(path) {
				path = filepath.Join(run.Dir, path)
			}
			if seen[path] || scripts == maxScripts {
				continue
			}
			seen[path] = true
			if text, ok := readShellScript(path); ok {
				queue = append(queue, starter{path, text})
				scripts++
			}
		}
	}
	follow(run.Args...)
	for len(queue) > 0 {
		next := queue[0]
		queue = queue[1:]
		if err := next.isolation(); err != nil {
			return err
		}
		follow(next.paths(env)...)
	}
	return nil
}

func (s starter) isolation() error {
	place := ""
	if s.script != "" {
		place = " in " + phrase.Line(filepath.Base(s.script))
	}
	if flag := isolatingFlag(s.text); flag != "" {
		return phrase.Obstacle{Cause: "python " + flag + place + " keeps the emulation out, though not Windows' own code page", Remedy: "try the hook without " + flag}
	}
	for _, assignment := range setsPath.Regexp().FindAllString(s.text, -1) {
		if strings.Count(assignment, "PYTHONPATH") == 1 {
			return phrase.Obstacle{Cause: "setting PYTHONPATH" + place + " keeps the emulation out", Remedy: "try the hook with :$PYTHONPATH at the end of the value"}
		}
	}
	if unsetsPath.Regexp().MatchString(s.text) || clearsEnv.Regexp().MatchString(s.text) {
		return phrase.Obstacle{Cause: "removing PYTHONPATH" + place + ", as unset and env -i do, keeps the emulation out", Remedy: "try the hook without that"}
	}
	return nil
}

// paths returns the files that the words may stand for.
func (s starter) paths(env []string) (paths []string) {
	unquote := strings.NewReplacer(`"`, "", "'", "")
	for _, word := range quotedWord.Regexp().FindAllString(s.text, -1) {
		if rest, found := strings.CutPrefix(word, "~/"); found {
			word = "$HOME/" + rest
		}
		path := os.Expand(unquote.Replace(word), func(name string) string { return environ.Get(env, name) })
		if paths = append(paths, path); s.script != "" {
			// As in "$(dirname "$0")/lib.sh".
			paths = append(paths, filepath.Join(filepath.Dir(s.script), filepath.Base(path)))
		}
	}
	return paths
}

// readShellScript returns a script without its comment lines.
func readShellScript(path string) (text string, ok bool) {
	extension := strings.ToLower(filepath.Ext(path))
	named := slices.Contains([]string{".sh", ".bash", ".zsh", ".ps1", ".cmd", ".bat"}, extension)
	if !named && extension != "" {
		return "", false
	}
	content, _ := files.Read(path)
	if content == nil || len(content) > maxScriptSize || !named && !shellShebang.Regexp().Match(content) {
		return "", false
	}
	return commentLine.Regexp().ReplaceAllString(string(content), ""), true
}

// isolatingFlag returns the option with which a command line starts a Python that
// loads no sitecustomize from PYTHONPATH, or "".
func isolatingFlag(command string) string {
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`;&|()", r) })
	inOptions, isValue := false, false
	for _, word := range words {
		switch {
		case isValue:
			isValue = false
		case !inOptions || word[0] != '-':
			inOptions = isPython(word) || pythonVariable.Regexp().MatchString(word)
		case !strings.HasPrefix(word, "--"):
			// Letters run together up to the first that takes a value.
			i := strings.IndexAny(word, "IEScmWX")
			switch {
			case i < 0:
			case strings.IndexByte("IES", word[i]) >= 0:
				return "-" + word[i:i+1]
			case word[i] == 'c' || word[i] == 'm':
				inOptions = false
			default:
				isValue = i == len(word)-1
			}
		}
	}
	return ""
}

func isPython(word string) bool {
	name := strings.ToLower(phrase.BaseName(word))
	name = strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789.")
	return slices.Contains([]string{"python", "pythonw", "py", "pypy"}, name)
}
