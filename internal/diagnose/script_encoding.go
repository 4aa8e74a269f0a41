package diagnose

import "strings"

// scriptEncoding finds a script that is saved as UTF-16, or has a BOM before its #! line.
type scriptEncoding struct{}

func (s scriptEncoding) checkCall(r *run) []Finding {
	if !r.endedBadly() && r.stderr == "" {
		return nil
	}
	if src, why, fix := s.find(&r.subject); src != nil && r.endedBadly() {
		return one(src.at(0, r.fault(why, fix)))
	}
	for _, c := range r.lines() {
		if strings.HasPrefix(c.text, utf8BOM+"#!") {
			f := r.fault("a BOM hides the script's #! line, so the shell ran it itself", "save the script as UTF-8 without a BOM", said(c.line))
			if !r.verdict.Failed() {
				f.Severity = Warning
			}
			return one(f)
		}
	}
	return nil
}

func (s scriptEncoding) checkHook(h *hook) []Finding {
	src, why, fix := s.find(&h.subject)
	if src == nil {
		return nil
	}
	f := h.fault(false, why, fix)
	if strings.HasPrefix(src.head, utf8BOM) && h.form == posixForm && src.language == shellLanguage {
		f.Severity, f.Message = Warning, "the wrong shell may run the script: "+why
	}
	return one(src.at(0, f))
}

func (scriptEncoding) find(s *subject) (src *source, why, fix string) {
	for _, st := range s.steps {
		src := s.scriptOf(st)
		switch {
		case src == nil, src.language == powerShell, src.language == "" && s.windows():
		case strings.HasPrefix(src.head, "\xff\xfe"), strings.HasPrefix(src.head, "\xfe\xff"):
			return src, baseName(src.path) + " is saved as UTF-16, which its interpreter cannot read", "save it as UTF-8 without a BOM"
		case st.direct() && strings.HasPrefix(src.head, utf8BOM+"#!"):
			return src, "a BOM hides the #! line of " + baseName(src.path), removeBOM(src.path)
		}
	}
	return nil, "", ""
}
