package rules

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/world"
)

// backslashPath finds a Windows path whose backslashes a POSIX shell removes.
type backslashPath struct{}

const (
	windowsPath   lazy.Pattern = `^[A-Za-z]:\\|^\.\.?\\|\\[\w.-]+\.[A-Za-z]\w{0,3}$`
	spacedPath    lazy.Pattern = `^[A-Za-z]:(?:\\[\pL\pN_.-]+(?: [\pL\pN_]+)*)+\\[\pL\pN_-]+\.\w+`
	lostSeparator lazy.Pattern = `\\[\pL\pN._]`
)

func (b backslashPath) inCall(r *run) *report {
	if !r.endedBadly() || !strings.Contains(r.Text, `\`) || !notFound.In(r.stderr) {
		return nil
	}
	if why, changes := b.find(&r.subject); why != "" {
		return r.corrected(r.fault(why, "", said(notFound.Line(r.stderr))), changes...)
	}
	return nil
}

func (b backslashPath) inHook(h *hook) *report {
	why, changes := b.find(&h.subject)
	if why == "" || h.explained {
		return nil
	}
	f := h.corrected(h.explain(h.Steps[0], cause(why, "")), changes...)
	if h.os == "" { // without Git Bash, PowerShell runs it and keeps them
		f.asWarning().costs("under Git Bash, " + f.Consequence)
	}
	return f
}

func (backslashPath) find(s *subject) (why string, changes []settings.Splice) {
	if s.Form != script.POSIXForm || !strings.Contains(s.Text, `\`) {
		return "", nil
	}
	for st, w := range s.AllWords {
		runs := w.Start == st.Program.Start || st.Script != nil && w.Start == st.Script.Start
		if !windowsPath.In(w.Raw) || !runs && !script.IsAbsolute(w.Value) {
			continue
		}
		// The rest of a path with a space in it stands in the next words.
		if whole := spacedPath.Regexp().FindString(s.Text[w.Start:]); whole != "" && !world.IsScript(w.Raw) && world.IsScript(whole) {
			why = cmp.Or(why, "the shell drops unquoted backslashes and splits the path at its space, and sees "+phrase.Clip(script.Unescape(w.Raw, false)))
			changes = append(changes, splice(w.Start, w.Start+len(whole), `"`+strings.ReplaceAll(whole, `\`, "/")+`"`))
			continue
		}
		for _, part := range w.Node.Parts {
			if lit, unquoted := part.(*syntax.Lit); unquoted && lostSeparator.In(strings.ReplaceAll(lit.Value, `\\`, "")) {
				why = cmp.Or(why, "the shell drops unquoted backslashes, and sees "+phrase.Clip(script.Unescape(w.Raw, false)))
				changes = append(changes, s.replaceNode(lit, strings.NewReplacer(`\ `, `\ `, `\\`, "/", `\`, "/").Replace(lit.Value)))
			}
		}
	}
	return why, changes
}
