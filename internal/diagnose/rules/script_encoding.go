package rules

import (
	"bytes"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// scriptEncoding finds a script that is saved as UTF-16, has a BOM before its #! line,
// or lacks the one that Windows PowerShell needs.
type scriptEncoding struct{}

func (s scriptEncoding) inCall(r *run) *report {
	if !r.endedBadly() && r.stderr == "" {
		return nil
	}
	if f := s.unmarked(&r.subject); f != nil && strings.Contains(r.stderr, "ParserError") {
		return r.blame(f)
	}
	if _, f := s.find(&r.subject); f != nil && r.endedBadly() {
		return r.blame(f)
	}
	for _, c := range r.lines {
		if strings.HasPrefix(c.text, settings.UTF8BOM+"#!") {
			f := r.fault("a BOM hides the script's #! line, so the shell ran it itself", "save the script as UTF-8 without a BOM", said(c.line))
			if !r.verdict.Failed() {
				f.asWarning()
			}
			return f
		}
	}
	return nil
}

func (s scriptEncoding) inHook(h *hook) *report {
	if f := s.unmarked(&h.subject); f != nil {
		return f.asWarning().costs("the script's text is garbled, so it may not parse, or may miss what it looks for")
	}
	src, f := s.find(&h.subject)
	if f == nil {
		return nil
	}
	f.costs(h.ifItFails(false)).withEdit(dropBOM(src.Path))
	if strings.HasPrefix(src.Head, settings.UTF8BOM) && h.Form == script.POSIXForm && src.Language == script.Shell {
		f.asWarning().costs("the wrong shell may run the script")
	}
	return f
}

func (scriptEncoding) find(s *subject) (*script.Source, *report) {
	for st, src := range s.scripts {
		switch {
		case src.Language == script.PowerShell, src.Language == "" && s.windows():
		case strings.HasPrefix(src.Head, "\xff\xfe"), strings.HasPrefix(src.Head, "\xfe\xff"):
			return src, cause(phrase.BaseName(src.Path)+" is saved as UTF-16, which its interpreter cannot read", "save it as UTF-8 without a BOM").in(src, 0)
		case src.Language == script.Python && !utf8.ValidString(src.Text) && !namesCoding(src):
			return src, cause(phrase.BaseName(src.Path)+" is saved in a legacy code page, and Python reads source as UTF-8", "save it as UTF-8").in(src, 0)
		case st.Direct() && strings.HasPrefix(src.Head, settings.UTF8BOM+"#!"):
			return src, cause("a BOM hides the #! line of "+phrase.BaseName(src.Path), removeBOM(src.Path)).in(src, 0)
		}
	}
	return nil, nil
}

// namesCoding reports whether one of a script's first two lines declares its encoding.
func namesCoding(src *script.Source) bool {
	const declaration lazy.Pattern = `\A(?:.*\n)?\s*#.*coding[:=]`
	raw, _ := files.Read(src.Path)
	return declaration.Regexp().Match(raw)
}

const (
	nonASCII lazy.Pattern = `[^\x00-\x7f]`
	// A double-byte page can take the LF too, and then the next line is a part of the comment.
	nonASCIIBeforeLF lazy.Pattern = `[^\x00-\x7f]\n`
)

// unmarked finds a script in UTF-8 without a BOM that Windows PowerShell runs. That reads it in the ANSI code page.
func (scriptEncoding) unmarked(s *subject) *report {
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
		fix := "$p = " + shell.QuotePowerShell(src.Path) + "; [IO.File]::WriteAllText($p, [IO.File]::ReadAllText($p), [Text.Encoding]::UTF8)  # in PowerShell; it adds a BOM"
		f := cause(phrase.BaseName(src.Path)+" is UTF-8 without a BOM, which Windows PowerShell 5.1 reads in the code page", fix)
		if at >= 0 {
			return f.in(src, at)
		}
		return f.remark("the last character of this comment can swallow its line end, and so the next line").onLine(src.Path, 1+bytes.Count(content[:nonASCIIBeforeLF.Index(string(content))], []byte("\n")), "")
	}
	return nil
}
