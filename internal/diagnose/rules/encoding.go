package rules

import (
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// What the code-page rules share: how a hook turns its stdin into text.

const (
	readsTextStdin lazy.Pattern = `(?:\b\w+\.stdin|(?:\(|= *| in )stdin)(?:\.read(?:lines?)?\(|\s*[):,])|fileinput\.input\(|open\(0\)|(?:loads\(|= *)input\(\)`
	// namesStdin is a read that goes through sys.stdin for certain, and importsStdin gives that stream another name.
	namesStdin     lazy.Pattern = `^sys\.stdin|input\(|^open`
	importsStdin   lazy.Pattern = `from sys import .*\bstdin\b|\bsys as \w`
	takesStdinOver lazy.Pattern = `sys\.stdin\s*=[^=]|stdin\.(?:buffer|detach)`
	reconfigures   lazy.Pattern = `(\w*)\)?\.reconfigure\([^)]*(?i:utf)`
	utf8Mode       lazy.Pattern = `PYTHONUTF8\W+1|-X ?utf8(?:=1|[^=]|$)|(?i:PYTHONIOENCODING\W+utf)`

	// PowerShell fills $input before the script's first line runs, so no setting reaches it.
	readsInput      lazy.Pattern = `(?i)\$input\b`
	readsConsole    lazy.Pattern = `(?i)Console\]::(?:In\b|Read)`
	setsConsoleUTF8 lazy.Pattern = `(?i)InputEncoding\s*=.*(?:UTF-?8|65001)`
	lastComment     lazy.Pattern = `(?m)[ \t]#[^'"\n]*$`
	takesPipeline   lazy.Pattern = `(?im)^\s*(?:function|filter)\s`
)

// runtimeOf returns the model of how a language handles code pages, if there is one.
func runtimeOf(lang script.Language) (rt codepage.Runtime, modelled bool) {
	if lang == script.PowerShell {
		return codepage.PowerShell, true
	}
	return codepage.Python, lang == script.Python
}

// pageOf returns the legacy page in which a runtime read the call's stdin, if it read text and the page is known.
func (r *run) pageOf(rt codepage.Runtime) (codepage.Page, bool) {
	if rt == codepage.PowerShell {
		return codepage.ByNumber(r.call.Context.ConsoleCodePage)
	}
	return r.python(r.stderr).page(r.call.Context.CodePage)
}

// textRead returns the offset at which source reads stdin in the machine's code page, or -1.
func textRead(src *script.Source) int {
	switch {
	case src.Language == script.PowerShell:
		return consoleRead(src.Text)
	case src.Language != script.Python || !phrase.ContainsAny(src.Text, "stdin", "input(", "open(0") || setsStdinUTF8(src):
		return -1
	}
	return append(pythonReads(src), -1)[0]
}

// pythonReads returns the offsets at which Python source reads stdin as text.
func pythonReads(src *script.Source) (offsets []int) {
	for _, at := range readsTextStdin.Regexp().FindAllStringIndex(src.Text, 100) {
		if namesStdin.In(src.Text[at[0]:at[1]]) || src.Has(importsStdin) {
			offsets = append(offsets, at[0])
		}
	}
	return offsets
}

func consoleRead(text string) int {
	text = lastComment.Regexp().ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat(" ", len(comment)) })
	// In a function, $input is that function's own pipeline.
	if at := readsInput.Index(text); at >= 0 && !takesPipeline.In(text[:at]) {
		return at
	}
	if at := readsConsole.Index(text); at >= 0 && !setsConsoleUTF8.In(text[:at]) {
		return at
	}
	return -1
}

// setsStdinUTF8 reports whether Python source sees to the encoding of its stdin.
func setsStdinUTF8(src *script.Source) bool {
	if takesStdinOver.In(src.Text) || utf8Mode.In(src.Text) && restarts.In(src.Text) {
		return true
	}
	for _, found := range reconfigures.Regexp().FindAllStringSubmatch(src.Text, 20) {
		streams := found[1]
		if _, loop, inLoop := strings.Cut(src.Text, "for "+streams+" in "); inLoop {
			streams, _, _ = strings.Cut(loop, ":")
		}
		if strings.Contains(streams, "stdin") || !phrase.ContainsAny(streams, "stdout", "stderr") {
			return true
		}
	}
	return false
}

// withHalfFixes says why what the source already does about encodings is not enough.
func (f *report) withHalfFixes(src *script.Source, p python) *report {
	isPython := src.Language == script.Python
	for _, half := range []struct {
		applies bool
		why     string
	}{
		{!isPython && setsConsoleUTF8.In(src.Text), "InputEncoding is set too late: it reaches neither $input nor an earlier read"},
		{isPython && p.deafTo != "", "-I and -E make Python ignore " + p.deafTo},
		{isPython && p.option == "utf8=0" && p.mode == "1", "-X utf8=0 overrides PYTHONUTF8"},
		{isPython && reconfigures.In(src.Text), "it reconfigures its output, which leaves stdin as it was"},
		{isPython && setsOwnVariable.In(src.Text), "a variable that is set in os.environ comes too late: Python reads it when it starts"},
	} {
		if half.applies {
			f.remark(half.why)
		}
	}
	return f
}

// pageFix returns the cure for a hook whose stream in one direction is in a code page.
func (s *subject) pageFix(rt codepage.Runtime, faulty codepage.Direction) string {
	if rt == codepage.PowerShell {
		return rt.Fix(faulty)
	}
	return rt.Fix(faulty) + "\nor " + s.python("").fixWithoutEditing()
}

// labelPage names the page of the hook's output in each quotation of it that had to be decoded.
func (r *run) labelPage(f *report) {
	recorded := codepage.Page{Number: r.call.Context.CodePage}
	for i, e := range f.Evidence {
		name, quoted := map[string]capture.StreamName{"stdout": capture.Stdout, "stderr": capture.Stderr, "it said": capture.Stderr}[e.Label]
		if !quoted || !nonASCII.In(e.Text) {
			continue
		}
		if written, legacy := codepage.AnalyzeOutput(recorded, r.call.Stream(name).Data); legacy {
			text, _ := written.Page.Text([]byte(e.Text))
			f.Evidence[i] = finding.Quote(e.Label+" ("+written.Page.String()+")", text)
		}
	}
}

// legacyCodec is a codec that Python names when it uses a Windows code page.
const legacyCodec lazy.Pattern = `'(cp\d+|charmap|gbk|big5|shift_jis|mbcs|ascii)' codec`

// failedCodec returns the codec that Python could not "decode" or "encode" with, and the line that says so.
func (r *run) failedCodec(verb string) (codec, line string) {
	if !strings.Contains(r.stderr, "codec can't "+verb) {
		return "", ""
	}
	wording := legacyCodec + lazy.Pattern(" can't "+verb)
	return wording.Group(r.stderr), wording.Line(r.stderr)
}

// codecFault returns a fault whose Try command names the page behind a codec.
func (r *run) codecFault(codec, line, why, fix string) *report {
	f := r.fault(why, fix, said(line))
	page, known := codepage.ByNumber(r.call.Context.CodePage)
	if named, err := codepage.Parse(codec); err == nil {
		page, known = named, true
	} else if !known {
		page, known = codepage.CP1252, codec == "charmap"
	}
	if known {
		f.Try.Flags = []string{"--codepage", page.String()}
	}
	return f
}
