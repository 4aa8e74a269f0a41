package diagnose

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/shell"
)

// pathSpaces finds a path that the shell splits at a space, for want of quotes.
type pathSpaces struct{}

func (p pathSpaces) checkCall(r *run) []Finding {
	if r.stderr == "" || r.form != posixForm {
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
	for _, c := range r.lines() {
		// An interpreter may print the path in full, or with other slashes.
		_, after, found := strings.Cut(c.text, baseName(first))
		if found && !strings.HasPrefix(after, value[len(first):min(len(first)+2, len(value))]) && r.endedBadly() {
			return one(r.corrected(r.fault(p.why(value), "", said(c.line)), changes...))
		}
	}
	return nil
}

func (p pathSpaces) checkHook(h *hook) []Finding {
	if h.form != posixForm || h.explained {
		return nil
	}
	value, changes := p.unquoted(&h.subject)
	if len(changes) == 0 {
		if value, changes = p.literal(&h.subject); len(changes) == 0 || h.disk == nil || !exists(value) {
			return nil
		}
	}
	f := Finding{Severity: Note, Message: "the hook will break in a folder whose path has a space: a variable in its command is not quoted"}
	if strings.Contains(value, " ") {
		f = h.fault(h.steps[len(h.steps)-1].missingIs2(), p.why(value), "")
		f.detail, h.explained = h.text, true
	}
	return one(h.corrected(f, changes...))
}

func (pathSpaces) why(path string) string {
	return "without quotes, the shell splits " + clip(path) + " into separate words"
}

// unquoted returns the changes that quote each expansion which starts a path, and
// the value of one that has a space, if any is known to.
func (pathSpaces) unquoted(s *subject) (value string, changes []change) {
	for _, st := range s.steps {
		for _, w := range append([]word{st.program}, st.args...) {
			first := w.node.Parts[0]
			start, end := int(first.Pos().Offset()), min(int(first.End().Offset()), len(s.text))
			startsPath := strings.HasPrefix(s.text[end:], "/") || strings.HasPrefix(s.text[end:], `"/`)
			switch part := first.(type) {
			case *syntax.ParamExp:
				name := plainVariable(part)
				if !startsPath && !isPlaceholder(name) || st.program.value == "echo" {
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
			changes = append(changes, change{start, end, `"` + s.text[start:end] + `"`})
		}
	}
	return value, changes
}

// literal finds an absolute path that is written out with its spaces bare.
func (pathSpaces) literal(s *subject) (path string, changes []change) {
	for _, st := range s.steps {
		if st.script == nil || !st.script.known || !isAbsolute(st.script.value) || strings.Contains(baseName(st.script.value), ".") {
			continue
		}
		path = st.script.value
		after := st.args[slices.IndexFunc(st.args, func(w word) bool { return w.start == st.script.start })+1:]
		for _, w := range after[:min(len(after), 4)] {
			if !w.known || isAbsolute(w.value) || strings.HasPrefix(w.value, "-") || strings.HasPrefix(w.value, ".") {
				break
			}
			if path += " " + w.value; strings.Contains(w.value, "/") && strings.Contains(baseName(w.value), ".") {
				return path, []change{{st.script.start, w.end, shell.Quote(path)}}
			}
		}
	}
	return "", nil
}
