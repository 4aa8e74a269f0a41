package diagnose

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/host"
	"hookcap/internal/shell"
)

// relativePath finds a script that is named relative to a folder which changes.
type relativePath struct{}

func (p relativePath) checkCall(r *run) []Finding {
	st, line, found := r.missingScript()
	if !found || !p.applies(st) || samePlace(r.dir, r.project) {
		return nil
	}
	if r.disk != nil && r.project != "" && !exists(filepath.Join(r.project, st.script.value)) {
		return nil
	}
	f := r.fault(fmt.Sprintf("%s is a relative path, and the hook ran in %s", clip(st.script.value), clip(r.dir)), "", said(line))
	if r.exited(2) && r.event.Gate == host.GateTool {
		f.Evidence = append(f.Evidence, "this exit 2 is "+baseName(st.program.value)+"'s own; it locks every matched tool while the agent stays in that folder")
	}
	f.Try = ""
	return one(p.anchor(&r.subject, f, r.host.ProjectDirVar))
}

func (p relativePath) checkHook(h *hook) []Finding {
	i := slices.IndexFunc(h.steps, p.applies)
	if i < 0 || h.explained {
		return nil
	}
	st, variable := h.steps[i], h.host.ProjectDirVar
	f := Finding{Severity: Warning, detail: h.name()}
	why := h.ifItFails(st.missingIs2() && !st.optional) + ": " + clip(st.script.value) + " is a relative path"
	f.Message = "once the agent does a cd, " + why
	switch root := h.entry.File.PluginRoot; {
	case root != "" && exists(filepath.Join(root, st.script.value)):
		f.Severity, f.Message, variable = Error, why+", and hooks do not run in the plugin's folder", "CLAUDE_PLUGIN_ROOT"
		h.explained = true
	case variable == "":
		f.Severity, f.Message = Note, "when the agent is started in a subfolder, "+why
	case h.entry.Event == "SessionStart" || h.entry.Event == "Setup" || st.optional && testsFirst.in(h.text) && h.event.Gate != host.GateTool:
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
