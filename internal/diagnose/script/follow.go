package script

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// A Program is all the text that a hook's command leads to.
type Program struct {
	// Sources holds the command, source inside it, its scripts, and the scripts that those start or load.
	Sources []*Source
	// Unread names what the hook runs that could not be found or read.
	Unread []string
	// ByPath holds the paths by which its shell scripts start programs, as the shell will expand them.
	ByPath []string
}

// A Setting is where a command runs. Its Disk is nil if that is another machine.
type Setting struct {
	Disk *Disk
	Dir  string // where relative paths start; "" if it is not known
	Vars Lookup
}

// Locate returns where a word of a step leads on this machine, or "" if that is not known.
func (s Setting) Locate(st Step, w *Word) string {
	if st.Moved {
		s.Dir = st.Dir
	}
	switch {
	case s.Disk == nil || w == nil || !w.Known || w.Value == "":
		return ""
	case filepath.IsAbs(w.Value):
		return filepath.Clean(w.Value)
	case IsAbsolute(w.Value) || s.Dir == "": // such as Git Bash's /c/tools
		return ""
	}
	return filepath.Join(s.Dir, w.Value)
}

// ScriptOf returns the script that a step runs, present or not; nil if it cannot be looked at.
func (s Setting) ScriptOf(st Step) *Source {
	if path := s.Locate(st, st.Script); path != "" {
		return s.Disk.Script(path, st.Language)
	}
	return nil
}

// Follow returns the program that a command runs.
func (s Setting) Follow(c Command) (p Program) {
	switch c.Form {
	case POSIXForm:
		p.Sources = append(p.Sources, &Source{Language: Shell, Text: c.Text})
	case PowerShellForm:
		p.Sources = append(p.Sources, &Source{Language: PowerShell, Text: c.Text})
	}
	for _, st := range c.Steps {
		if st.Inline != "" {
			p.Sources = append(p.Sources, &Source{Language: st.Language, Text: st.Inline})
		}
		p.step(s, st)
	}
	return p
}

// maxSources bounds the scripts that are read for one hook.
const maxSources = 40

func (p *Program) step(s Setting, st Step) {
	if s.Disk == nil {
		return
	}
	if st.Inline != "" && st.Language == Shell {
		p.shell(s, &Source{Language: Shell, Text: st.Inline})
	}
	src := s.ScriptOf(st)
	if st.Moved {
		s.Dir = st.Dir
	}
	switch {
	case src != nil:
		p.add(s, src, st.ScriptArgs())
	case st.Script != nil:
		p.unread(st.Script.Raw)
	case st.FetchesPackage() != "":
		p.unread(st.FetchesPackage())
	}
}

func (p *Program) unread(name string) {
	if !slices.Contains(p.Unread, name) {
		p.Unread = append(p.Unread, name)
	}
}

// add takes in a script that is given args, and all that it leads to.
func (p *Program) add(s Setting, src *Source, args []Word) {
	switch {
	case src.Info == nil || src.Info.Size() == 0 || slices.Contains(p.Sources, src):
		return
	case src.Text == "" || len(p.Sources) >= maxSources:
		if src.Language != "" { // any other is a compiled program
			p.unread(src.Path)
		}
		return
	}
	p.Sources = append(p.Sources, src)
	dir := filepath.Dir(src.Path)
	// A launcher is told which script to start, by a path from the hook's folder, its own, or its parent's.
	for _, arg := range args {
		if lang := languageOfFile(arg.Value); lang != "" && arg.Known {
			p.first(s, lang, s.Locate(Step{}, &arg), filepath.Join(dir, arg.Value), filepath.Join(dir, "..", arg.Value), filepath.Join(dir, "..", "..", arg.Value))
		}
	}
	for _, name := range src.imports() {
		path := filepath.Join(dir, name)
		p.first(s, src.Language, path, path+".py", path+".js", path+".ts", filepath.Join(path, "index.js"), filepath.Join(path, "__init__.py"))
	}
	outer := s.Vars
	s.Vars = func(name string) (string, bool) {
		switch n, err := strconv.Atoi(name); {
		case name == realScript:
			return files.FollowLinks(src.Path), true
		case err != nil:
			return outer(name)
		case n == 0:
			return filepath.ToSlash(src.Path), true
		case n <= len(args):
			return args[n-1].Value, args[n-1].Known
		}
		return "", false
	}
	p.shell(s, src)
}

// first adds the first of some paths that is a file.
func (p *Program) first(s Setting, lang Language, paths ...string) {
	if i := slices.IndexFunc(paths, files.IsFile); i >= 0 {
		p.add(s, s.Disk.Script(paths[i], lang), nil)
	}
}

func (p *Program) shell(s Setting, src *Source) {
	for _, st := range stepsIn(src.ShellTree(), src.Text, s.Vars) {
		if st.Direct() && st.Program.Known && !slices.Contains(p.ByPath, st.Program.Value) {
			p.ByPath = append(p.ByPath, st.Program.Value)
		}
		if phrase.Listed(". source", st.Program.Value) && len(st.Args) > 0 {
			st.Script, st.Language = &st.Args[0], Shell
		} else if !st.Program.Known && len(st.Args) > 0 && languageOfFile(st.Args[0].Value) != "" { // as in "$PYTHON" guard.py
			st.Script, st.Language = &st.Args[0], languageOfFile(st.Args[0].Value)
		}
		p.step(s, st)
	}
}

const (
	pythonImport     lazy.Pattern = `(?m)^\s*(?:from|import) \.?([\w.]+)`
	javaScriptImport lazy.Pattern = `(?:require\(|import\(|from )\s*["'](\.[^"']+)["']`
)

// imports returns the paths, from the source's folder, of the modules that it may load.
func (s *Source) imports() (paths []string) {
	switch s.Language {
	case Python:
		for _, found := range pythonImport.Regexp().FindAllStringSubmatch(s.Text, maxSources) {
			paths = append(paths, strings.ReplaceAll(found[1], ".", "/"))
		}
	case JavaScript:
		for _, found := range javaScriptImport.Regexp().FindAllStringSubmatch(s.Text, maxSources) {
			if !strings.HasSuffix(found[1], ".json") {
				paths = append(paths, found[1])
			}
		}
	}
	return paths
}

// FetchesPackage returns the package that a step has a runner such as npx look up and start, or "".
func (s Step) FetchesPackage() string {
	if runner := ProgramName(s.Program.Value); !phrase.Listed("npx bunx uvx pipx", runner) && (!phrase.Listed("pnpm yarn", runner) || !s.HasArg("dlx")) {
		return ""
	}
	for _, arg := range s.Args {
		if !strings.HasPrefix(arg.Value, "-") && !phrase.Listed("dlx run", arg.Value) {
			return arg.Value
		}
	}
	return ""
}

// Followed is like Follow, but remembers the program under a key, which must tell apart commands and their settings.
func (s Setting) Followed(key string, c Command) Program {
	if s.Disk == nil {
		return s.Follow(c)
	}
	return remember(&s.Disk.kept, "followed "+key, func() Program { return s.Follow(c) })
}
