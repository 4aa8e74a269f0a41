package rules

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/verdict"
)

// relativePath finds a script that is named relative to a folder which changes.
type relativePath struct{}

func (p relativePath) inCall(r *run) *report {
	st, line, found := r.missingScript()
	if !found {
		return p.inInnerCall(r)
	}
	if !p.applies(st) || !p.onlyInProject(r, st.Script.Value) {
		return nil
	}
	return p.anchor(&r.subject, p.fault(r, st.Script.Value, phrase.BaseName(st.Program.Value), line), r.facts.ProjectDirVar)
}

// onlyInProject reports whether a path that the hook did not find may lead to a file from the project's folder.
func (relativePath) onlyInProject(r *run, path string) bool {
	return !samePlace(r.dir, r.project) && (r.disk == nil || r.project == "" || files.Exists(r.project, path))
}

func (relativePath) fault(r *run, path, interpreter, line string) *report {
	f := r.fault(fmt.Sprintf("%s is a relative path, and the hook ran in %s", phrase.Clip(path), phrase.Clip(r.dir)), "", said(line))
	if r.exited(2) && r.event.Gate == verdict.GateTool {
		f.remark("this exit 2 is " + interpreter + "'s own; it locks every matched tool while the agent stays in that folder")
	}
	f.Try = finding.Try{}
	return f
}

// inInnerCall is for a script that the command does not start itself, but through a shell or another script.
func (p relativePath) inInnerCall(r *run) *report {
	path, line := r.missingInnerScript()
	// Python prints the path in full.
	path = strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), strings.ReplaceAll(r.dir, `\`, "/")+"/")
	if line == "" || script.IsAbsolute(path) || !p.onlyInProject(r, path) {
		return nil
	}
	src := cmp.Or(r.sourceWith(path), &script.Source{})
	return p.anchorInner(&r.subject, p.fault(r, path, "the interpreter", line), src, strings.Index(src.Text, path), path)
}

// inInnerHook looks only for the agents' own folders: any other path may be meant for wherever the agent is.
func (p relativePath) inInnerHook(h *hook) *report {
	if h.explained || h.facts.ProjectDirVar == "" || h.event.AtStart || h.staysPut() {
		return nil
	}
	for _, outer := range h.Steps {
		src := h.sourceOf(outer)
		if src == nil || outer.Moved || outer.Optional {
			continue
		}
		for _, st := range src.ShellSteps() {
			if p.applies(st) && !st.Optional && inAgentFolder(st.Script.Value) {
				f := p.risk(h, st, "once the agent does a cd, ")
				return p.anchorInner(&h.subject, f, src, st.Script.Start, st.Script.Value)
			}
		}
	}
	return nil
}

func inAgentFolder(path string) bool {
	folder, _, _ := strings.Cut(strings.TrimPrefix(path, "./"), "/")
	return slices.ContainsFunc(agents.All(), func(a agent.Agent) bool { return a.Facts().Folder == folder })
}

// anchorInner corrects a path at an offset of a shell script, and else starts the whole command in the project's folder.
func (relativePath) anchorInner(s *subject, f *report, src *script.Source, offset int, path string) *report {
	root, _, _ := strings.Cut(s.inProject(path), "/")
	switch {
	case src.Path != "" && src.Language == script.Shell:
		f.Fix = "write " + s.inProject(path) + " in place of " + path
	case s.Form == script.POSIXForm:
		f = s.corrected(f, splice(0, 0, "cd "+root+" && "))
	default:
		f.Fix = "start " + path + " at the project's folder, which a shell has as " + root
	}
	return f.in(src, offset)
}

func (relativePath) risk(h *hook, st script.Step, when string) *report {
	cost := h.ifItFails(st.MissingIs2() && !st.Optional)
	if st.Program.Value == "cd" { // its status differs between shells
		cost = "the hook fails at its own cd"
	}
	return warning(when+cost, phrase.Clip(st.Script.Value)+" is a relative path", "").about(when)
}

func (p relativePath) inHook(h *hook) *report {
	i := slices.IndexFunc(h.Steps, func(st script.Step) bool { return p.applies(st) || p.entersAgentFolder(st) })
	if i < 0 {
		return p.inInnerHook(h)
	}
	if h.explained {
		return nil
	}
	st, variable := h.Steps[i], h.facts.ProjectDirVar
	if p.entersAgentFolder(st) {
		st.Script = &st.Args[0] // what is not found is the folder
	}
	home, _ := os.UserHomeDir()
	f := p.risk(h, st, "once the agent does a cd, ")
	switch root := h.entry.File.PluginRoot; {
	case root != "" && root != h.dir && files.Exists(filepath.Join(root, st.Script.Value)):
		f, variable, h.explained = p.risk(h, st, ""), h.facts.PluginRootVars[0], true
		f.Severity, f.Cause = finding.Error, f.Cause+", and hooks do not run in the plugin's folder"
	case h.entry.File.Scope == settings.User && h.Form == script.POSIXForm && h.disk != nil && !files.Exists(h.dir, st.Script.Value) && files.Exists(home, st.Script.Value):
		f, variable, h.explained = p.risk(h, st, ""), "HOME", true
		f.Severity, f.Cause = finding.Error, f.Cause+", and hooks do not run in the home folder"
	case h.staysPut():
		return nil
	case variable == "":
		f = p.risk(h, st, "when the agent is started in a subfolder, ").asNote()
	case h.event.AtStart || st.Optional && testsFirst.In(h.Text) && h.event.Gate != verdict.GateTool:
		f.asNote().about("unlikely") // it mostly runs before any cd, or is meant for whichever folder has the script
	}
	return p.anchor(&h.subject, f, variable)
}

func (relativePath) applies(st script.Step) bool {
	return st.Script != nil && !st.Moved && isRelative(*st.Script)
}

func isRelative(w script.Word) bool {
	return w.Known && w.Value != "" && !script.IsAbsolute(w.Value) && !strings.ContainsAny(w.Raw, "$%~")
}

func (relativePath) entersAgentFolder(st script.Step) bool {
	return st.Program.Value == "cd" && !st.Moved && len(st.Args) == 1 && isRelative(st.Args[0]) && inAgentFolder(st.Args[0].Value)
}

// anchor gives the command with each relative script under the folder in a variable, or under the repository's
// root for a host that has none. Other arguments stay, as a path may be a pattern that a guard looks for.
func (p relativePath) anchor(s *subject, f *report, variable string) *report {
	if s.facts.QuotesProject && s.Form == script.POSIXForm {
		variable = "{" + variable + "}"
	}
	scripts := map[string]bool{}
	for _, st := range s.Steps {
		if p.applies(st) {
			scripts[st.Script.Value] = true
		} else if p.entersAgentFolder(st) {
			scripts[st.Args[0].Value] = true
		}
	}
	var changes []settings.Splice
	for st, w := range s.AllWords {
		if scripts[w.Value] && !st.Moved {
			changes = append(changes, replace(w, anchored(s.Form, variable, w.Value, w.Start == st.Program.Start)))
		}
	}
	return s.corrected(f, changes...)
}

// anchored returns the word for a path under the folder in a variable, or under the repository's root if there is none.
func anchored(form script.Form, variable, path string, isProgram bool) string {
	path = strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./")
	root := script.RepositoryRoot
	switch {
	case form == script.ExecForm && variable == "":
		return "/path/to/project/" + path
	case form == script.ExecForm:
		return "${" + variable + "}/" + path
	case form == script.PowerShellForm && variable != "":
		root = "$env:" + variable
	case variable != "":
		root = "$" + variable
	}
	if form == script.POSIXForm {
		return `"` + root + `"/` + shell.Quote(path)
	}
	path = `"` + root + "/" + path + `"`
	if isProgram {
		return "& " + path
	}
	return path
}

// samePlace compares folders from any operating system.
func samePlace(a, b string) bool {
	clean := func(path string) string { return strings.TrimRight(strings.ReplaceAll(path, `\`, "/"), "/") }
	return a != "" && strings.EqualFold(clean(a), clean(b))
}

// staysPut reports whether the agent is set to go back to the project's folder after each command.
func (h *hook) staysPut() bool {
	value, inSettings := h.vars(h.facts.StayVar)
	return h.facts.StaysPut || phrase.Listed("1 true", value) || !inSettings && h.isSet(h.facts.StayVar)
}
