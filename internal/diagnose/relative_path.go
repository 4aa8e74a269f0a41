package diagnose

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/shell"
	"hookcap/internal/verdict"
)

// relativePath finds a script that is named relative to a folder which changes.
type relativePath struct{}

func (p relativePath) checkCall(r *run) []Finding {
	st, line, found := r.missingScript()
	if !found {
		return p.checkInnerCall(r)
	}
	if !p.applies(st) || samePlace(r.dir, r.project) {
		return nil
	}
	if r.disk != nil && r.project != "" && !exists(filepath.Join(r.project, st.script.value)) {
		return nil
	}
	return one(p.anchor(&r.subject, p.fault(r, st.script.value, baseName(st.program.value), line), r.host.Facts().ProjectDirVar))
}

func (relativePath) fault(r *run, path, interpreter, line string) Finding {
	f := r.fault(fmt.Sprintf("%s is a relative path, and the hook ran in %s", clip(path), clip(r.dir)), "", said(line))
	if r.exited(2) && r.event.Gate == verdict.GateTool {
		f.Evidence = append(f.Evidence, "this exit 2 is "+interpreter+"'s own; it locks every matched tool while the agent stays in that folder")
	}
	f.Try = ""
	return f
}

// checkInnerCall is for a script that the command does not start itself, but through a shell or another script.
func (p relativePath) checkInnerCall(r *run) []Finding {
	path, line := r.missingInnerScript()
	if path == "" || samePlace(r.dir, r.project) {
		return nil
	}
	// Python prints the path in full.
	path = strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), strings.ReplaceAll(r.dir, `\`, "/")+"/")
	if isAbsolute(path) || r.disk != nil && r.project != "" && !exists(filepath.Join(r.project, path)) {
		return nil
	}
	f := p.fault(r, path, "the interpreter", line)
	for _, src := range r.sources() {
		if at := strings.Index(src.text, path); at >= 0 {
			return one(p.anchorInner(&r.subject, f, src, at, path))
		}
	}
	return one(p.anchorInner(&r.subject, f, &source{}, 0, path))
}

// checkInnerHook looks only for the agents' own folders: any other path may be meant for wherever the agent is.
func (p relativePath) checkInnerHook(h *hook) []Finding {
	if h.explained || h.host.Facts().ProjectDirVar == "" || p.runsAtStart(h) {
		return nil
	}
	for _, outer := range h.steps {
		src := h.sourceOf(outer)
		if src == nil || outer.moved || outer.optional {
			continue
		}
		for _, st := range src.shellSteps() {
			if p.applies(st) && !st.optional && agentFolder.in(st.script.value) {
				f := Finding{Severity: Warning, Message: "once the agent does a cd, " + p.why(h, st), detail: h.name()}
				return one(p.anchorInner(&h.subject, f, src, st.script.start, st.script.value))
			}
		}
	}
	return nil
}

const agentFolder pattern = `^(?:\./)?\.(?:claude|codex)/`

// anchorInner corrects a path at an offset of a shell script, and else starts the whole command in the project's folder.
func (p relativePath) anchorInner(s *subject, f Finding, src *source, offset int, path string) Finding {
	anchored := p.under(posixForm, s.host.Facts().ProjectDirVar, path, false)
	root, _, _ := strings.Cut(anchored, "/")
	switch {
	case src.path != "" && src.language == shellLanguage:
		f.Fix = "write " + anchored + " in place of " + path
	case s.form == posixForm:
		f = s.corrected(f, change{0, 0, "cd " + root + " && "})
	default:
		f.Fix = "start " + path + " at the project's folder, which a shell has as " + root
	}
	return src.at(offset, f)
}

func (relativePath) why(h *hook, st step) string {
	return h.ifItFails(st.missingIs2() && !st.optional) + ": " + clip(st.script.value) + " is a relative path"
}

func (relativePath) runsAtStart(h *hook) bool {
	return h.entry.Event == "SessionStart" || h.entry.Event == "Setup"
}

func (p relativePath) checkHook(h *hook) []Finding {
	i := slices.IndexFunc(h.steps, p.applies)
	if i < 0 {
		return p.checkInnerHook(h)
	}
	if h.explained {
		return nil
	}
	st, variable := h.steps[i], h.host.Facts().ProjectDirVar
	f := Finding{Severity: Warning, detail: h.name()}
	why := p.why(h, st)
	f.Message = "once the agent does a cd, " + why
	switch root := h.entry.File.PluginRoot; {
	case root != "" && exists(filepath.Join(root, st.script.value)):
		f.Severity, f.Message, variable = Error, why+", and hooks do not run in the plugin's folder", "CLAUDE_PLUGIN_ROOT"
		h.explained = true
	case variable == "":
		f.Severity, f.Message = Note, "when the agent is started in a subfolder, "+why
	case p.runsAtStart(h) || st.optional && testsFirst.in(h.text) && h.event.Gate != verdict.GateTool:
		f.Severity = Note // it mostly runs before any cd, or is meant for whichever folder has the script
	}
	return one(p.anchor(&h.subject, f, variable))
}

func (relativePath) applies(st step) bool {
	w := st.script
	return w != nil && w.known && w.value != "" && !st.moved && !isAbsolute(w.value) && !strings.ContainsAny(w.raw, "$%~")
}

// anchor gives the command with each relative script under the folder in a variable,
// or under the repository's root for a host that has none.
func (p relativePath) anchor(s *subject, f Finding, variable string) Finding {
	scripts := map[string]bool{}
	for _, st := range s.steps {
		if p.applies(st) {
			scripts[st.script.value] = true
		}
	}
	var changes []change
	for _, st := range s.steps {
		for i, w := range append([]word{st.program}, st.args...) {
			if scripts[w.value] && !st.moved {
				changes = append(changes, w.becomes(p.under(s.form, variable, w.value, i == 0)))
			}
		}
	}
	return s.corrected(f, changes...)
}

func (relativePath) under(form form, variable, path string, isProgram bool) string {
	path = strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./")
	root := "$(git rev-parse --show-toplevel)"
	switch {
	case form == execForm && variable == "":
		return "/path/to/project/" + path
	case form == execForm:
		return "${" + variable + "}/" + path
	case form == powerShellForm && variable != "":
		root = "$env:" + variable
	case variable != "":
		root = "$" + variable
	}
	if form == posixForm {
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
