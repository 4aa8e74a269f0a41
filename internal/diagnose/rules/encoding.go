package rules

import (
	"slices"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// What the code-page rules share: how a hook turns its stdin into text.

const (
	readsTextStdin lazy.Pattern = `sys\.stdin(?:\.read(?:lines?)?\(|\s*[):,])|fileinput\.input\(|open\(0\)`
	takesStdinOver lazy.Pattern = `sys\.stdin\s*=[^=]|stdin\.(?:buffer|detach)`
	reconfigures   lazy.Pattern = `(\w*)\)?\.reconfigure\([^)]*(?i:utf)`
	// setsOwnVariable comes too late for the interpreter that runs it, unless that starts itself again.
	setsOwnVariable lazy.Pattern = `environ(?:\[|\.setdefault\()\W*PYTHON(?:UTF8|IOENCODING)`
	restarts        lazy.Pattern = `os\.exec|sys\.executable`
	utf8Mode        lazy.Pattern = `PYTHONUTF8\W+1|-X ?utf8(?:=1|[^=]|$)|(?i:PYTHONIOENCODING\W+utf)`
	ioEncoding      lazy.Pattern = `PYTHONIOENCODING\W+([\w-]+)`
)

// pythonPage returns the legacy page in which Python reads stdin on a machine whose
// ANSI page is ansi, if there is one.
func (s *subject) pythonPage(ansi int) (codepage.Page, bool) {
	text := s.Text + strings.Join(s.Args, " ")
	if strings.Contains(text, "environ") && !restarts.In(text) {
		text = setsOwnVariable.Regexp().ReplaceAllString(text, "")
	}
	name := ioEncoding.Group(text)
	if name == "" {
		name, _ = s.vars("PYTHONIOENCODING")
	}
	if name, _, _ = strings.Cut(name, ":"); name != "" {
		page, err := codepage.Parse(name)
		return page, err == nil
	}
	if mode, _ := s.vars("PYTHONUTF8"); mode == "1" && !s.ignoresPythonVariables() || utf8Mode.In(text) {
		return codepage.Page{}, false
	}
	return codepage.ByNumber(ansi)
}

func (s *subject) ignoresPythonVariables() bool {
	return slices.ContainsFunc(s.Steps, func(st script.Step) bool {
		return st.Language == script.Python && (st.HasArg("-I") || st.HasArg("-E"))
	})
}

// textRead returns the offset at which Python source reads stdin in the machine's code page, or -1.
func textRead(src *script.Source) int {
	if src.Language != script.Python || !phrase.ContainsAny(src.Text, "stdin", "fileinput", "open(0") {
		return -1
	}
	at := readsTextStdin.Index(src.Text)
	if at < 0 || setsStdinUTF8(src) {
		return -1
	}
	return at
}

// setsStdinUTF8 reports whether Python source sees to the encoding of its stdin.
func setsStdinUTF8(src *script.Source) bool {
	if takesStdinOver.In(src.Text) || utf8Mode.In(src.Head) || utf8Mode.In(src.Text) && restarts.In(src.Text) {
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

// halfFixes says why what the source already does about encodings is not enough.
func halfFixes(src *script.Source) (evidence []finding.Evidence) {
	if reconfigures.In(src.Text) {
		evidence = append(evidence, finding.Remark("it reconfigures its output, which leaves stdin as it was"))
	}
	if setsOwnVariable.In(src.Text) {
		evidence = append(evidence, finding.Remark("a variable that is set in os.environ comes too late: Python reads it when it starts"))
	}
	return evidence
}

func stdinFix(lang script.Language) string {
	if lang == script.PowerShell {
		return "[Console]::InputEncoding = [Text.UTF8Encoding]::new($false)  # before reading stdin"
	}
	return codepage.Input.Fix() + "\nor " + codepage.FixWithoutEditing
}

// The codecs that Python names when it uses a Windows code page.
const legacyCodec = `'(cp\d+|charmap|gbk|big5|shift_jis|mbcs|ascii)' codec`

// pageOfCodec returns the page behind the codec in one of Python's messages.
func (r *run) pageOfCodec(codec string) (codepage.Page, bool) {
	if page, err := codepage.Parse(codec); err == nil {
		return page, true
	}
	if page, known := codepage.ByNumber(r.call.Context.CodePage); known {
		return page, true
	}
	return codepage.CP1252, codec == "charmap"
}

// underPage points a finding's Try command at the page behind a codec.
func (r *run) underPage(f finding.Finding, codec string) finding.Finding {
	if page, known := r.pageOfCodec(codec); known {
		f.Try.Flags = []string{"--codepage", page.String()}
	}
	return f
}
