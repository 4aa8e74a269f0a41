package rules

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
)

// How a Python's options, variables and release decide the encoding of its streams.

const (
	// setsOwnVariable comes too late for the interpreter that runs it, unless that starts itself again.
	setsOwnVariable lazy.Pattern = `environ(?:\[|\.setdefault\()\W*PYTHON(?:UTF8|IOENCODING)`
	restarts        lazy.Pattern = `os\.exec|sys\.executable`
	utf8Option      lazy.Pattern = `-\w*X['" ]*(utf8(?:=\d)?)`
	// As in python3.15, py -3.15, --python 3.15, Python315\Lib, python315.dll and pyvenv.cfg.
	pythonRelease lazy.Pattern = `(?i)(?:python[-@= ]?|\bpy(?:\.exe)? -(?:V:)?|\bversion(?:_info)? = )3\.?(\d\d?)\b`
)

// A python is how a hook starts Python.
type python struct {
	deaf                 bool   // -I or -E makes it ignore its variables
	option               string // "utf8", "utf8=1" or "utf8=0", from -X
	mode, ioEncoding     string // PYTHONUTF8 and PYTHONIOENCODING, if it heeds them
	deafTo               string // one of those that is set in vain
	knownRelease, modern bool   // modern is 3.15 or later, which defaults to UTF-8
}

// python reads the command, and the #! line of a script that is the program. stderr may show the release.
func (s *subject) python(stderr string) (p python) {
	text := s.Text + strings.Join(s.Args, " ")
	for st, src := range s.scripts {
		if st.Direct() {
			text += "\n" + src.Head
		}
	}
	if strings.Contains(text, "environ") && !restarts.In(text) {
		text = setsOwnVariable.Regexp().ReplaceAllString(text, "")
	}
	p.deaf, p.option = codepage.PythonFlag(text, "IE") != "", utf8Option.Group(text)
	variable := func(name string) string {
		inherited, _ := s.vars(name)
		value := cmp.Or(lazy.Pattern(name+`\W+([\w-]+)`).Group(text), inherited)
		if p.deaf && value != "" {
			p.deafTo, value = name, ""
		}
		return value
	}
	p.ioEncoding, _, _ = strings.Cut(variable("PYTHONIOENCODING"), ":")
	p.mode = variable("PYTHONUTF8")
	minor := cmp.Or(pythonRelease.Group(stderr), pythonRelease.Group(text), s.installedRelease())
	p.knownRelease, p.modern = minor != "", len(minor) == 2 && minor >= "15"
	return p
}

// page returns the legacy page in which Python reads stdin on a machine whose ANSI page is ansi, if there is one.
func (p python) page(ansi int) (codepage.Page, bool) {
	if p.ioEncoding != "" {
		page, err := codepage.Parse(p.ioEncoding)
		return page, err == nil
	}
	if asked := cmp.Or(p.option, p.mode); asked != "" && !strings.HasSuffix(asked, "0") || asked == "" && p.modern {
		return codepage.Page{}, false
	}
	return codepage.ByNumber(ansi)
}

// fixWithoutEditing says how to start this Python so that it uses UTF-8 throughout.
func (p python) fixWithoutEditing() string {
	fix := codepage.FixWithoutEditing
	switch {
	case p.option == "utf8=0":
		fix += " in place of -X utf8=0"
	case !p.deaf && p.mode != "0":
		fix += ", or set PYTHONUTF8=1"
	}
	if _, err := codepage.Parse(p.ioEncoding); err == nil {
		fix += "; unset PYTHONIOENCODING, which overrides that"
	}
	return fix
}

// installedRelease returns the minor version of the Python that the hook finds on this
// Windows, or "". Another system's Python says nothing of the one that has a code page.
func (s *subject) installedRelease() string {
	i := slices.IndexFunc(s.Steps, func(st script.Step) bool { return codepage.IsPython(st.Program.Value) })
	if i < 0 || s.disk == nil || !s.windows() {
		return ""
	}
	program := s.Steps[i].Program
	if strings.ContainsAny(program.Value, `/\`) {
		return releaseAt(s.setting().Locate(s.Steps[i], &program))
	}
	return releaseAt(s.disk.Program(s.path, program.Value))
}

// releaseAt goes by the library beside a python.exe, or by the file that describes its virtual environment.
func releaseAt(program string) string {
	if program == "" {
		return ""
	}
	entries, _ := os.ReadDir(filepath.Dir(program))
	for _, entry := range entries {
		if minor := pythonRelease.Group(entry.Name()); minor != "" && filepath.Ext(entry.Name()) == ".dll" {
			return minor
		}
	}
	config, _ := files.Read(filepath.Join(program, "..", "..", "pyvenv.cfg"))
	return pythonRelease.Group(string(config))
}

// doubt says when a finding about a runtime rests on the guess that Python is older than 3.15.
func (p python) doubt(rt codepage.Runtime) []finding.Evidence {
	if rt != codepage.Python || p.knownRelease || cmp.Or(p.ioEncoding, p.option, p.mode) != "" {
		return nil
	}
	return []finding.Evidence{finding.Remark("this does not hold if the hook's Python is 3.15 or later, which reads UTF-8; its release is not known")}
}
