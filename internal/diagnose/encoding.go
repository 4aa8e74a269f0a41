package diagnose

import (
	"slices"
	"strings"

	"hookcap/internal/codepage"
)

// What the code-page rules share: how a hook turns its stdin into text.

const (
	readsTextStdin pattern = `sys\.stdin(?:\.read(?:lines?)?\(|\s*[):,])|fileinput\.input\(|open\(0\)`
	takesStdinOver pattern = `sys\.stdin\s*=[^=]|stdin\.(?:buffer|detach)`
	reconfigures   pattern = `(\w*)\)?\.reconfigure\([^)]*(?i:utf)`
	// setsOwnVariable comes too late for the interpreter that runs it, unless that starts itself again.
	setsOwnVariable pattern = `environ(?:\[|\.setdefault\()\W*PYTHON(?:UTF8|IOENCODING)`
	restarts        pattern = `os\.exec|sys\.executable`
	utf8Mode        pattern = `PYTHONUTF8\W+1|-X ?utf8(?:=1|[^=]|$)|(?i:PYTHONIOENCODING\W+utf)`
	ioEncoding      pattern = `PYTHONIOENCODING\W+([\w-]+)`
)

// pythonPage returns the legacy page in which Python reads stdin on a machine whose
// ANSI page is ansi, if there is one.
func (s *subject) pythonPage(ansi int) (codepage.Page, bool) {
	text := s.text + strings.Join(s.args, " ")
	if strings.Contains(text, "environ") && !restarts.in(text) {
		text = setsOwnVariable.regexp().ReplaceAllString(text, "")
	}
	name := ioEncoding.group(text)
	if name == "" {
		name, _ = s.vars("PYTHONIOENCODING")
	}
	if name, _, _ = strings.Cut(name, ":"); name != "" {
		page, err := codepage.Parse(name)
		return page, err == nil
	}
	if mode, _ := s.vars("PYTHONUTF8"); mode == "1" && !s.ignoresPythonVariables() || utf8Mode.in(text) {
		return codepage.Page{}, false
	}
	return codepage.ByNumber(ansi)
}

func (s *subject) ignoresPythonVariables() bool {
	return slices.ContainsFunc(s.steps, func(st step) bool {
		return st.language == python && (st.hasArg("-I") || st.hasArg("-E"))
	})
}

// textRead returns the offset at which Python source reads stdin in the machine's code page, or -1.
func textRead(src *source) int {
	if src.language != python || !containsAny(src.text, "stdin", "fileinput", "open(0") {
		return -1
	}
	at := src.find(readsTextStdin)
	if at < 0 || setsStdinUTF8(src) {
		return -1
	}
	return at
}

// setsStdinUTF8 reports whether Python source sees to the encoding of its stdin.
func setsStdinUTF8(src *source) bool {
	if takesStdinOver.in(src.text) || utf8Mode.in(src.head) || utf8Mode.in(src.text) && restarts.in(src.text) {
		return true
	}
	for _, found := range reconfigures.regexp().FindAllStringSubmatch(src.text, 20) {
		streams := found[1]
		if _, loop, inLoop := strings.Cut(src.text, "for "+streams+" in "); inLoop {
			streams, _, _ = strings.Cut(loop, ":")
		}
		if strings.Contains(streams, "stdin") || !containsAny(streams, "stdout", "stderr") {
			return true
		}
	}
	return false
}

// halfFixes says why what the source already does about encodings is not enough.
func halfFixes(src *source) (evidence []string) {
	if reconfigures.in(src.text) {
		evidence = append(evidence, "it reconfigures its output, which leaves stdin as it was")
	}
	if setsOwnVariable.in(src.text) {
		evidence = append(evidence, "a variable that is set in os.environ comes too late: Python reads it when it starts")
	}
	return evidence
}

// withDamage adds the byte picture to a finding.
func withDamage(f Finding, d codepage.Damage) Finding {
	f.damage = &d
	return f
}

func stdinFix(lang language) string {
	if lang == powerShell {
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
func (r *run) underPage(f Finding, codec string) Finding {
	if page, known := r.pageOfCodec(codec); known {
		f.Try += " --codepage " + page.String()
	}
	return f
}
