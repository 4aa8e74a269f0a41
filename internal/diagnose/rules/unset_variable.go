package rules

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// unsetVariable finds a real variable in a place where the host does not provide it.
type unsetVariable struct{}

const (
	unexpanded    lazy.Pattern = `^(\$[A-Z_]+|\$\{HOME\}|~)[/\\]`
	literalStart  lazy.Pattern = `^(?:~|\$([A-Z_]+)|\$\{([A-Z_]+)\})/`
	variableStart lazy.Pattern = `^"?\$\{?([A-Z_]+)\}?"?/`
	userConfig    lazy.Pattern = `\$\{user_config\.(\w+)\}`
)

func (u unsetVariable) inCall(r *run) *report {
	if !r.endedBadly() || !notFound.In(r.complaints()) {
		return nil
	}
	line := said(notFound.Line(r.complaints()))
	if f := u.find(&r.subject, r.call.Context.Env != nil); f != nil {
		return r.blame(f).add(line)
	}
	for _, st := range r.Steps {
		if st.Script == nil || r.call.Context.EnvNames == nil || r.Form != script.POSIXForm {
			continue
		}
		if name := variableStart.Group(st.Script.Raw); name != "" && !r.isSet(name) && !assigns(r.Text, name) {
			_, rest, _ := strings.Cut(st.Script.Raw, "/")
			return r.fault(name+" is not set in the hook's environment, so the script's path starts at /",
				"write "+r.inProject(strings.Trim(rest, `"`))+", or the script's real path", line)
		}
	}
	return nil
}

func (u unsetVariable) inHook(h *hook) *report {
	if key := userConfig.Group(h.Text); key != "" && h.facts.OptionPrefix != "" {
		return h.fault(false, "a shell command may not use ${user_config.*}", `use "$`+h.facts.OptionPrefix+strings.ToUpper(key)+`"`).about(key)
	}
	for _, arg := range h.entry.Args {
		// Only the loading of an installed plugin has looked for its options.
		key := userConfig.Group(arg)
		if known := h.entry.File.PluginID != "" && h.facts.OptionPrefix != ""; known && key != "" &&
			!slices.Contains(h.entry.Fills, "${user_config."+key+"}") && !slices.Contains(h.entry.Secrets, h.facts.OptionPrefix+strings.ToUpper(key)) {
			return warning("the hook never runs", "the plugin's option "+key+" is not set, and the manifest's default does not count",
				"set it, with /plugin configure "+h.entry.File.PluginID).about(key)
		}
	}
	inSettings := h.entry.File.Scope != settings.Plugin && h.entry.File.Format != settings.FrontMatter
	if f := u.find(&h.subject, inSettings && h.disk != nil); f != nil {
		return h.explain(h.Steps[0], f).about(f.Cause)
	}
	return nil
}

func (u unsetVariable) find(s *subject, outsidePlugin bool) *report {
	for _, st := range s.Steps {
		w := st.Script
		if w == nil {
			continue
		}
		if name := unexpanded.Group(w.Raw); s.Form == script.ExecForm && name != "" {
			f := cause(`with "args" there is no shell, so `+name+" is not expanded", "write the path in full")
			if s.isPlaceholder(name[1:]) {
				f = s.corrected(f, replace(*w, "${"+name[1:]+"}"+w.Raw[len(name):]))
			}
			return f
		}
		if start, cure := u.quoted(s, st); start != "" {
			return s.corrected(cause("the quoting of "+phrase.Clip(w.Raw)+" keeps the shell from expanding "+start, ""), replace(*w, cure))
		}
		for _, use := range expansionsIn(w) {
			switch name := script.PlainVariable(use); {
			case s.isSet(name) || assigns(s.Text, name):
			case namesProject(name) && s.facts.ProjectDirVar == "":
				return s.corrected(cause(s.facts.Title+" does not set "+name, ""), s.replaceNode(use, script.RepositoryRoot))
			case outsidePlugin && slices.Index(s.facts.PluginRootVars, name) == 0:
				return cause(name+" is set only for a plugin's own hooks", "install the plugin, or write the script's real path")
			}
		}
	}
	return nil
}

// quoted returns the start of a script's path that quotes keep the shell from expanding, and the path without that fault.
func (unsetVariable) quoted(s *subject, st script.Step) (start, cure string) {
	w := st.Script
	if s.Form != script.POSIXForm || !w.Known || st.Language == script.PowerShell || !literalStart.In(w.Value) {
		return "", ""
	}
	start, rest, _ := strings.Cut(w.Value, "/")
	variable := cmp.Or(literalStart.Group(w.Value), "HOME")
	if strings.HasPrefix(start, "${") && s.isPlaceholder(variable) { // the host may fill it in first
		return "", ""
	}
	if namesProject(variable) {
		variable = s.facts.ProjectDirVar
	}
	return start, anchored(script.POSIXForm, variable, rest, false)
}

// namesProject reports whether some agent gives the project's folder in a variable.
func namesProject(variable string) bool {
	return variable != "" && slices.ContainsFunc(agents.All(), func(a agent.Agent) bool { return a.Facts().ProjectDirVar == variable })
}

func assigns(text, variable string) bool { return strings.Contains(text, variable+"=") }

// expansionsIn returns a word's uses of variables, without those in the default of another.
func expansionsIn(w *script.Word) (uses []*syntax.ParamExp) {
	if w.Node != nil {
		syntax.Walk(w.Node, func(n syntax.Node) bool {
			p, isExpansion := n.(*syntax.ParamExp)
			if isExpansion {
				uses = append(uses, p)
			}
			return !isExpansion
		})
	}
	return uses
}
