package emulate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/codepage"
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
	shellShebang lazy.Pattern = `^#!.*\b(?:ba|da|k|z|pw)?sh\b`
	setsPath     lazy.Pattern = `\bPYTHONPATH[ \t]*=.*`
	unsetsPath   lazy.Pattern = `(?:\bunset(?:[ \t]+[\w-]+)*[ \t]+|[ \t]-u[ \t]*|--unset[= ])["']?PYTHONPATH\b`
	clearsEnv    lazy.Pattern = `\benv(?:[ \t]+(?:-[uC][ \t]+\S+|-\S+))*[ \t]+(?:-|-i|--ignore-environment)[ \t]`
)

// A starter is text that may start a Python: a command line, or a shell script.
type starter struct {
	script string // its path, or "" for a command line
	text   string
}

// starters returns the hook's command line, those that it started, and the shell scripts that they name.
func starters(run Run, env, started []string) []starter {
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
	for i := 0; i < len(queue); i++ { //nolint:intrange // the queue grows
		follow(queue[i].paths(env)...)
	}
	return queue
}

// isolation says why some Python that the text starts cannot have been emulated, or returns nil.
func (s starter) isolation() error {
	place := ""
	if s.script != "" {
		place = " in " + phrase.Line(filepath.Base(s.script))
	}
	if flag := codepage.PythonFlag(s.text, "IES"); flag != "" {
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
