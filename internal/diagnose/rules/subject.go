package rules

import (
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/verdict"
)

// A subject is a hook's command in its setting, whether it comes from a settings
// entry or from a recorded call.
type subject struct {
	script.Command
	host    agent.Agent
	facts   *agent.Facts // the host's
	event   agent.Event
	os      string // as runtime.GOOS
	shell   string // the program that runs a shell form
	project string // "" if it is not known
	dir     string // where relative paths start; "" if it is not known
	vars    script.Lookup
	isSet   func(variable string) bool // also true of those whose values are not known
	path    string                     // the PATH that programs are looked for on; "" if it is not known
	file    string                     // the settings file of its entry; "" if it is not known
	entry   *settings.Hook             // nil for a call
	field   string                     // of the entry, that holds the command
	disk    *script.Disk

	failsClosed bool // its entry has "onFailure":"block"
	// explained is set once a rule has named the cause of a failure, so that no vaguer one does.
	explained bool
}

func (s *subject) windows() bool { return s.os == "windows" }

// guards reports whether the hook stands before a tool call or a prompt.
func (s *subject) guards() bool {
	return s.event.Gate == verdict.GateTool || s.event.Gate == verdict.GatePrompt
}

func (s *subject) isTool(name string) bool {
	_, known := s.facts.Tool(name)
	return known
}

// isPlaceholder reports whether the host itself fills in ${name}, as it must in exec form.
func (s *subject) isPlaceholder(name string) bool { return slices.Contains(s.facts.Placeholders, name) }

// read takes in the command: a line for the subject's shell, or else a program and its arguments.
func (s *subject) read(text string, args []string) {
	switch {
	case args != nil:
		s.Command = script.ReadExec(args, func(name string) (string, bool) {
			value, known := s.vars(name)
			return value, known && s.isPlaceholder(name)
		})
	case shell.IsPowerShell(s.shell):
		s.Command = script.ReadPowerShell(text, s.vars)
	default:
		s.Command = script.ReadPOSIX(text, s.vars)
	}
}

func (s *subject) setting() script.Setting {
	return script.Setting{Disk: s.disk, Dir: s.dir, Vars: s.vars}
}

// scriptOf returns the script that a step runs, present or not; nil if it cannot be looked at.
func (s *subject) scriptOf(st script.Step) *script.Source { return s.setting().ScriptOf(st) }

func (s *subject) program() script.Program {
	root, _ := s.vars(append(s.facts.PluginRootVars, "")[0])
	return s.setting().Followed(strings.Join(append([]string{s.Text, s.shell, s.dir, s.project, root}, s.Args...), "\x00"), s.Command)
}

// sources returns all the program text that is known: the command, source inside it, and scripts.
func (s *subject) sources() []*script.Source { return s.program().Sources }

// mentions reports whether a pattern is found in any of the sources.
func (s *subject) mentions(p lazy.Pattern) bool {
	return slices.ContainsFunc(s.sources(), func(src *script.Source) bool { return src.Has(p) })
}

// sourceWith returns the first of the sources that has a text in it, or nil.
func (s *subject) sourceWith(text string) *script.Source {
	for _, src := range s.sources() {
		if strings.Contains(src.Text, text) {
			return src
		}
	}
	return nil
}

// scripts yields each step whose script can be looked at, with that script.
func (s *subject) scripts(yield func(script.Step, *script.Source) bool) {
	for _, st := range s.Steps {
		if src := s.scriptOf(st); src != nil && !yield(st, src) {
			return
		}
	}
}

// inProject returns the shell's word for a path in the project, wherever the hook runs.
func (s *subject) inProject(path string) string {
	return anchored(script.POSIXForm, s.facts.ProjectDirVar, path, false)
}

// sourceOf returns the text that a step interprets, or nil.
func (s *subject) sourceOf(st script.Step) *script.Source {
	if st.Inline != "" {
		return &script.Source{Language: st.Language, Text: st.Inline}
	}
	if src := s.scriptOf(st); src != nil && src.Text != "" {
		return src
	}
	return nil
}

// languageOf returns the language that a step runs, by its #! line if need be.
func (s *subject) languageOf(st script.Step) script.Language {
	if src := s.scriptOf(st); src != nil {
		return src.Language
	}
	return st.Language
}

// ifItFails says what follows when the hook fails every time, with status 2 or with another.
func (s *subject) ifItFails(status2 bool) string {
	blocks := status2 && s.event.Exit2Blocks && !s.event.SparesMissingScript || s.failsClosed && s.event.OnFailure || s.event.FailureBlocks
	switch {
	case s.guards() && !blocks && s.event.ErrorBlocks:
		return "every matched call is blocked, or on exit 1 goes ahead unchecked"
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
