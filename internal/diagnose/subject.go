package diagnose

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/verdict"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A subject is a hook's command in its setting, whether it comes from a settings
// entry or from a recorded call.
type subject struct {
	command
	host    agent.Agent
	event   agent.Event
	os      string // as runtime.GOOS
	shell   string // the program that runs a shell form
	project string // "" if it is not known
	dir     string // where relative paths start; "" if it is not known
	vars    lookup
	isSet   func(variable string) bool // also true of those whose values are not known
	path    string                     // the PATH that programs are looked for on; "" if it is not known
	file    string                     // the settings file of its entry; "" if it is not known
	disk    *disk

	failsClosed bool // its entry has "onFailure":"block"
	// explained is set once a rule has named the cause of a failure, so that no vaguer one does.
	explained bool
}

func (s *subject) windows() bool { return s.os == "windows" }

// locate returns where a word of a step leads on this machine, or "" if that is not known.
func (s *subject) locate(st step, w *word) string {
	switch {
	case s.disk == nil || w == nil || !w.known || w.value == "":
		return ""
	case filepath.IsAbs(w.value):
		return filepath.Clean(w.value)
	case isAbsolute(w.value) || s.dir == "" || st.moved: // such as Git Bash's /c/tools
		return ""
	}
	return filepath.Join(s.dir, w.value)
}

// scriptOf returns the script that a step runs, present or not; nil if it cannot be looked at.
func (s *subject) scriptOf(st step) *source {
	path := s.locate(st, st.script)
	if path == "" {
		return nil
	}
	return s.disk.script(path, st.language)
}

// sources returns all the program text that is known: the command, source inside it, and scripts.
func (s *subject) sources() []*source {
	var all []*source
	switch s.form {
	case posixForm:
		all = append(all, &source{language: shellLanguage, text: s.text, tree: s.tree, parsed: true})
	case powerShellForm:
		all = append(all, &source{language: powerShell, text: s.text})
	}
	for _, st := range s.steps {
		if src := s.sourceOf(st); src != nil && !slices.Contains(all, src) {
			all = append(all, src)
		}
	}
	return all
}

// sourceOf returns the text that a step interprets, or nil.
func (s *subject) sourceOf(st step) *source {
	if st.inline != "" {
		return &source{language: st.language, text: st.inline}
	}
	if src := s.scriptOf(st); src != nil && src.text != "" {
		return src
	}
	return nil
}

// languageOf returns the language that a step runs, by its #! line if need be.
func (s *subject) languageOf(st step) language {
	if src := s.scriptOf(st); src != nil {
		return src.language
	}
	return st.language
}

// ifItFails says what follows when the hook fails every time, with status 2 or with another.
func (s *subject) ifItFails(status2 bool) string {
	blocks := status2 && s.event.Exit2Blocks && !s.event.SparesMissingScript || s.failsClosed && s.event.OnFailure
	switch {
	case s.event.Gate == verdict.GateTool && blocks:
		return "every matched tool call is blocked"
	case s.event.Gate == verdict.GateTool:
		return "matched tool calls go ahead unchecked"
	case s.event.Gate == verdict.GatePrompt && blocks:
		return "every prompt is blocked"
	case s.event.Gate == verdict.GatePrompt:
		return "prompts go ahead unchecked"
	}
	return "the hook does not do its job"
}

// A change replaces a part of a command: text from start to end, or in exec form the argument at start.
type change struct {
	start, end int
	text       string
}

func (w word) becomes(text string) change { return change{w.start, w.end, text} }

// corrected gives f the command with changes as its fix.
func (s *subject) corrected(f Finding, changes ...change) Finding {
	if s.form == execForm {
		args := slices.Clone(s.args)
		for _, c := range changes {
			args[c.start] = c.text
		}
		f.Fix = `"command": ` + jsonText(args[0]) + `, "args": ` + jsonText(args[1:])
		return f
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	done := 0
	for _, c := range changes {
		if c.start >= done {
			text.WriteString(s.text[done:c.start] + c.text)
			done = c.end
		}
	}
	f.Fix = text.String() + s.text[done:]
	switch strings.ToLower(filepath.Ext(s.file)) {
	case ".toml":
		f.Entry = "command = " + jsonText(f.Fix)
	case ".md":
		f.Entry = "command: " + jsonText(f.Fix)
	default:
		f.Entry = `"command": ` + jsonText(f.Fix)
	}
	return f
}

func jsonText[T string | []string](value T) string {
	text, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true)) // text cannot fail otherwise
	return string(text)
}
