package diagnose

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/settings"
)

// unsetVariable finds a real variable in a place where the host does not provide it.
type unsetVariable struct{}

const (
	projectVariable = "CLAUDE_PROJECT_DIR"
	pluginVariable  = "CLAUDE_PLUGIN_ROOT"

	unexpanded   pattern = `^(\$[A-Z_]+|\$\{HOME\}|~)[/\\]`
	literalStart pattern = `^(?:~|\$([A-Z_]+)|\$\{([A-Z_]+)\})/`
	userConfig   pattern = `\$\{user_config\.(\w+)\}`
)

func (u unsetVariable) checkCall(r *run) []Finding {
	if !r.endedBadly() || !notFound.in(r.complaints()) {
		return nil
	}
	f, found := u.find(&r.subject, r.call.Context.Env != nil && !r.isSet(pluginVariable))
	if !found {
		return nil
	}
	fault := r.fault(f.Message, f.Fix, said(notFound.line(r.complaints())))
	fault.Entry = f.Entry
	return one(fault)
}

func (u unsetVariable) checkHook(h *hook) []Finding {
	if key := userConfig.group(h.text); key != "" {
		f := h.fault(false, "a shell command may not use ${user_config.*}", "use \"$CLAUDE_PLUGIN_OPTION_"+strings.ToUpper(key)+`"`)
		f.detail = key
		return one(f)
	}
	scope := h.entry.File.Scope
	inSettings := scope != settings.Plugin && h.entry.File.Format != settings.FrontMatter
	f, found := u.find(&h.subject, inSettings && h.disk != nil)
	if !found {
		return nil
	}
	h.explained = true
	f.Severity, f.Message, f.detail = Error, h.ifItFails(h.steps[0].missingIs2())+": "+f.Message, f.Message
	return one(f)
}

// find returns the cause and the fix.
func (u unsetVariable) find(s *subject, outsidePlugin bool) (f Finding, found bool) {
	for _, st := range s.steps {
		w := st.script
		if w == nil {
			continue
		}
		if name := unexpanded.group(w.raw); s.form == execForm && name != "" {
			f.Message = `with "args" there is no shell, so ` + name + " is not expanded"
			f.Fix = "write the path in full"
			if isPlaceholder(name[1:]) {
				f = s.corrected(f, w.becomes("${"+name[1:]+"}"+w.raw[len(name):]))
			}
			return f, true
		}
		if f, found := u.quoted(s, st); found {
			return f, true
		}
		if at := expansionOf(w, projectVariable); at != nil && s.host.Facts().ProjectDirVar == "" && !s.isSet(projectVariable) && !assigns(s.text, projectVariable) {
			f.Message = s.host.Facts().Title + " does not set " + projectVariable
			return s.corrected(f, change{int(at.Pos().Offset()), int(at.End().Offset()), "$(git rev-parse --show-toplevel)"}), true
		}
		if outsidePlugin && expansionOf(w, pluginVariable) != nil && !s.isSet(pluginVariable) && !assigns(s.text, pluginVariable) {
			return Finding{Message: pluginVariable + " is set only for a plugin's own hooks", Fix: "install the plugin, or write the script's real path"}, true
		}
	}
	return f, false
}

// quoted finds a script's path whose quotes keep the shell from expanding its start.
func (unsetVariable) quoted(s *subject, st step) (f Finding, found bool) {
	w := st.script
	if s.form != posixForm || !w.known || st.language == powerShell || !literalStart.in(w.value) {
		return f, false
	}
	start, rest, _ := strings.Cut(w.value, "/")
	variable := cmp.Or(literalStart.group(w.value), "HOME")
	if strings.HasPrefix(start, "${") && isPlaceholder(variable) { // the host may fill it in first
		return f, false
	}
	if variable == projectVariable {
		variable = s.host.Facts().ProjectDirVar
	}
	f.Message = "the quoting of " + clip(w.raw) + " keeps the shell from expanding " + start
	return s.corrected(f, w.becomes(relativePath{}.under(posixForm, variable, rest, false))), true
}

func assigns(text, variable string) bool { return strings.Contains(text, variable+"=") }

// expansionOf returns a word's use of a variable that has no default, or nil.
func expansionOf(w *word, variable string) (found *syntax.ParamExp) {
	if w.node != nil {
		syntax.Walk(w.node, func(n syntax.Node) bool {
			p, isExpansion := n.(*syntax.ParamExp)
			if isExpansion && plainVariable(p) == variable {
				found = p
			}
			return !isExpansion
		})
	}
	return found
}
