package rules

import (
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// scriptEncoding finds a script that is saved as UTF-16, or has a BOM before its #! line.
type scriptEncoding struct{}

func (s scriptEncoding) inCall(r *run) []finding.Finding {
	if !r.endedBadly() && r.stderr == "" {
		return nil
	}
	if src, why, fix := s.find(&r.subject); src != nil && r.endedBadly() {
		return one(inSource(src, 0, r.fault(why, fix)))
	}
	for _, c := range r.lines {
		if strings.HasPrefix(c.text, settings.UTF8BOM+"#!") {
			f := r.fault("a BOM hides the script's #! line, so the shell ran it itself", "save the script as UTF-8 without a BOM", said(c.line))
			if !r.verdict.Failed() {
				f.Severity = finding.Warning
			}
			return one(f)
		}
	}
	return nil
}

func (s scriptEncoding) inHook(h *hook) []finding.Finding {
	src, why, fix := s.find(&h.subject)
	if src == nil {
		return nil
	}
	f := h.fault(false, why, fix)
	if strings.HasPrefix(src.Head, settings.UTF8BOM) && h.Form == script.POSIXForm && src.Language == script.Shell {
		f.Severity, f.Consequence = finding.Warning, "the wrong shell may run the script"
	}
	return one(inSource(src, 0, f))
}

func (scriptEncoding) find(s *subject) (src *script.Source, why, fix string) {
	for _, st := range s.Steps {
		src := s.scriptOf(st)
		switch {
		case src == nil, src.Language == script.PowerShell, src.Language == "" && s.windows():
		case strings.HasPrefix(src.Head, "\xff\xfe"), strings.HasPrefix(src.Head, "\xfe\xff"):
			return src, phrase.BaseName(src.Path) + " is saved as UTF-16, which its interpreter cannot read", "save it as UTF-8 without a BOM"
		case st.Direct() && strings.HasPrefix(src.Head, settings.UTF8BOM+"#!"):
			return src, "a BOM hides the #! line of " + phrase.BaseName(src.Path), removeBOM(src.Path)
		}
	}
	return nil, "", ""
}
