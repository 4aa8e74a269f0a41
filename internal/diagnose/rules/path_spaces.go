package rules

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// pathSpaces finds a path that the shell splits at a space, for want of quotes.
type pathSpaces struct{}

func (p pathSpaces) inCall(r *run) *report {
	if r.stderr == "" || r.Form != script.POSIXForm {
		return nil
	}
	value, changes := p.unquoted(&r.subject)
	if !strings.Contains(value, " ") {
		value = r.project // what $(git rev-parse ...) and the like would give
	}
	if len(changes) == 0 {
		value, changes = p.literal(&r.subject)
	}
	first, _, splits := strings.Cut(value, " ")
	if len(changes) == 0 || !splits {
		return nil
	}
	for _, c := range r.lines {
		// An interpreter may print the path in full, or with other slashes.
		_, after, found := strings.Cut(c.text, phrase.BaseName(first))
		if found && !strings.HasPrefix(after, value[len(first):min(len(first)+2, len(value))]) && r.endedBadly() {
			return r.corrected(r.fault(p.why(value), "", said(c.line)), changes...)
		}
	}
	return nil
}

func (p pathSpaces) inHook(h *hook) *report {
	if h.Form != script.POSIXForm || h.explained {
		return nil
	}
	if changes := p.quotedTwice(h); changes != nil {
		why := h.facts.Title + " quotes the project's folder itself, and inside quotes its own become part of the path"
		return p.inEntry(h, strings.ContainsAny(h.project, ` '"()&!#,:;=@`), why, why, changes)
	}
	value, changes := p.unquoted(&h.subject)
	if len(changes) == 0 {
		if value, changes = p.literal(&h.subject); len(changes) == 0 || h.disk == nil || !files.Exists(value) {
			return nil
		}
	}
	return p.inEntry(h, strings.Contains(value, " "), p.why(value), "a variable in its command is not quoted", changes)
}

// inEntry gives the cause where the hook is broken here, and else the risk.
func (pathSpaces) inEntry(h *hook, broken bool, why, risk string, changes []settings.Splice) *report {
	if broken {
		return h.corrected(h.explain(h.Steps[len(h.Steps)-1], cause(why, "")), changes...)
	}
	return h.corrected(note("the hook will break in a folder whose path has a space", risk, ""), changes...)
}

// quotesItself reports whether the agent puts a quoted path in the place of an expansion.
func (s *subject) quotesItself(p *syntax.ParamExp) bool {
	return s.facts.QuotesProject && p.Short && s.facts.NamesProject(script.PlainVariable(p))
}

// quotedTwice returns the changes to such expansions between quotes, where the agent's own become part of the path.
func (pathSpaces) quotedTwice(h *hook) (changes []settings.Splice) {
	for _, w := range h.AllWords {
		for _, part := range w.Node.Parts {
			quoted, _ := part.(*syntax.DblQuoted)
			for _, inner := range cmp.Or(quoted, &syntax.DblQuoted{}).Parts {
				if p, ok := inner.(*syntax.ParamExp); ok && h.quotesItself(p) {
					changes = append(changes, h.replaceNode(p, "${"+script.PlainVariable(p)+"}"))
				}
			}
		}
	}
	return changes
}

func (pathSpaces) why(path string) string {
	return "without quotes, the shell splits " + phrase.Clip(path) + " into separate words"
}

// unquoted returns the changes that quote each expansion which starts a path, and
// the value of one that has a space, if any is known to.
func (pathSpaces) unquoted(s *subject) (value string, changes []settings.Splice) {
	for st, w := range s.AllWords {
		start, end := script.Span(s.Text, w.Node.Parts[0])
		startsPath := strings.HasPrefix(s.Text[end:], "/") || strings.HasPrefix(s.Text[end:], `"/`)
		switch part := w.Node.Parts[0].(type) {
		case *syntax.ParamExp:
			name := script.PlainVariable(part)
			if !startsPath && !s.isPlaceholder(name) || st.Program.Value == "echo" || s.quotesItself(part) {
				continue
			}
			if known, _ := s.vars(name); strings.Contains(known, " ") {
				value = known
			}
		case *syntax.CmdSubst:
			if !startsPath {
				continue
			}
		default:
			continue
		}
		changes = append(changes, splice(start, end, `"`+s.Text[start:end]+`"`))
	}
	return value, changes
}

// literal finds an absolute path that is written out with its spaces bare.
func (pathSpaces) literal(s *subject) (path string, changes []settings.Splice) {
	for _, st := range s.Steps {
		if st.Script == nil || !st.Script.Known || !script.IsAbsolute(st.Script.Value) || strings.Contains(phrase.BaseName(st.Script.Value), ".") {
			continue
		}
		path = st.Script.Value
		after := st.ScriptArgs()
		for _, w := range after[:min(len(after), 4)] {
			if !w.Known || script.IsAbsolute(w.Value) || strings.HasPrefix(w.Value, "-") || strings.HasPrefix(w.Value, ".") {
				break
			}
			if path += " " + w.Value; strings.Contains(w.Value, "/") && strings.Contains(phrase.BaseName(w.Value), ".") {
				return path, []settings.Splice{splice(st.Script.Start, w.End, shell.Quote(path))}
			}
		}
	}
	return "", nil
}
