package rules

import (
	"bytes"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// scriptEncoding finds a script that is saved as UTF-16, has a BOM before its #! line,
// or lacks the one that Windows PowerShell needs.
type scriptEncoding struct{}

func (s scriptEncoding) inCall(r *run) []finding.Finding {
	if strings.Contains(r.stderr, "ParserError") {
		if found := s.unmarked(&r.subject, r.fault("", "")); found != nil {
			return found
		}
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
	if found := s.unmarked(&h.subject, warning("the script's text is garbled, so it may not parse, or may miss what it looks for", "", "")); found != nil {
		return found
	}
	src, why, fix := s.find(&h.subject)
	if src == nil {
		return nil
	}
	f := withEdit(dropBOM(src.Path), h.fault(false, why, fix))
	if strings.HasPrefix(src.Head, settings.UTF8BOM) && h.Form == script.POSIXForm && src.Language == script.Shell {
		f.Severity, f.Consequence = finding.Warning, "the wrong shell may run the script"
	}
	return one(inSource(src, 0, f))
}

func (scriptEncoding) find(s *subject) (src *script.Source, why, fix string) {
	for st, src := range s.scripts {
		switch {
		case src.Language == script.PowerShell, src.Language == "" && s.windows():
		case strings.HasPrefix(src.Head, "\xff\xfe"), strings.HasPrefix(src.Head, "\xfe\xff"):
			return src, phrase.BaseName(src.Path) + " is saved as UTF-16, which its interpreter cannot read", "save it as UTF-8 without a BOM"
		case st.Direct() && strings.HasPrefix(src.Head, settings.UTF8BOM+"#!"):
			return src, "a BOM hides the #! line of " + phrase.BaseName(src.Path), removeBOM(src.Path)
		}
	}
	return nil, "", ""
}

const (
	nonASCII lazy.Pattern = `[^\x00-\x7f]`
	// A double-byte page can take the LF too, and then the next line is a part of the comment.
	nonASCIIBeforeLF lazy.Pattern = `[^\x00-\x7f]\n`
)

// unmarked finds a script in UTF-8 without a BOM that Windows PowerShell runs. That reads it in the ANSI code page.
func (scriptEncoding) unmarked(s *subject, f finding.Finding) []finding.Finding {
	for _, st := range s.Steps {
		program, src := st.Program.Value, s.scriptOf(st)
		if program == "&" && len(st.Args) > 0 { // the call operator
			st.Script, program = &st.Args[0], s.shell
			src = s.scriptOf(st)
		} else if st.Direct() {
			program = s.shell
		}
		if src == nil || src.Text == "" || script.ProgramName(program) != "powershell" || !strings.EqualFold(filepath.Ext(src.Path), ".ps1") {
			continue
		}
		content, _ := files.Read(src.Path) // with its comments and line ends
		at := nonASCII.Index(src.Text)
		if bytes.HasPrefix(content, []byte(settings.UTF8BOM)) || !utf8.Valid(content) || at < 0 && !nonASCIIBeforeLF.In(string(content)) {
			continue
		}
		f.Fix = "$p = " + shell.QuotePowerShell(src.Path) + "; [IO.File]::WriteAllText($p, [IO.File]::ReadAllText($p), [Text.Encoding]::UTF8)  # in PowerShell; it adds a BOM"
		f.Cause = phrase.BaseName(src.Path) + " is UTF-8 without a BOM, which Windows PowerShell 5.1 reads in the code page"
		if at >= 0 {
			return one(inSource(src, at, f))
		}
		f.Evidence = append(f.Evidence, finding.Remark("the last character of this comment can swallow its line end, and so the next line"))
		return one(onLine(src.Path, 1+bytes.Count(content[:nonASCIIBeforeLF.Index(string(content))], []byte("\n")), "", f))
	}
	return nil
}
