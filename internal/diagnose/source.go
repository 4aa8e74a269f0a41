package diagnose

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/syntax"
)

// maxScript bounds what is read of a script. A longer one is generated or compiled,
// and only its start is examined.
const maxScript = 256 << 10

// A source is the text of a hook's program: a script, or a part of its command.
type source struct {
	path     string // "" for a part of the command
	language language
	text     string // without comment lines; "" if the file is not all there, or is not text

	// These describe a file.
	info fs.FileInfo
	err  error  // why there is no info
	head string // its first line, byte for byte

	tree   *syntax.File
	parsed bool
	// What rules have made of the text, as a script is looked at for each of its calls.
	steps     memo[[]step]
	reads     memo[[]fieldRead]
	variables memo[[]variableUse]
}

// A memo holds a value that is computed once.
type memo[T any] struct {
	value T
	done  bool
}

func (m *memo[T]) get(compute func() T) T {
	if !m.done {
		m.value, m.done = compute(), true
	}
	return m.value
}

// readScript never blocks, and reads nothing from a FIFO or a device.
func readScript(path string, lang language) *source {
	s := &source{path: path, language: lang}
	if s.info, s.err = os.Stat(path); s.err != nil || !s.info.Mode().IsRegular() {
		return s
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return s
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxScript+1)) // a part is judged like a file that is too long
	head, _, _ := bytes.Cut(data[:min(len(data), 256)], []byte("\n"))
	s.head = string(head)
	if in, found := interpreterNamed(s.shebang()); found && lang == "" {
		s.language = in.language
	}
	if int64(len(data)) == s.info.Size() && len(data) <= maxScript && bytes.IndexByte(data, 0) < 0 {
		s.text = withoutComments(strings.TrimPrefix(string(data), utf8BOM), s.language)
	}
	return s
}

const utf8BOM = "\xef\xbb\xbf"

// shebang returns the program that the #! line names, seen through env.
func (s *source) shebang() string {
	line, found := strings.CutPrefix(s.head, "#!")
	for i, field := range strings.Fields(line) {
		if found && (i > 0 || baseName(field) != "env") && !strings.HasPrefix(field, "-") && !strings.Contains(field, "=") {
			return field
		}
	}
	return ""
}

const docString pattern = `(?ms)^[ \t]*(?:""".*?"""|'''.*?''')`

// withoutComments empties the lines that are comments, and keeps the numbers of the others.
func withoutComments(text string, lang language) string {
	if lang == python && containsAny(text, `"""`, "'''") {
		text = docString.regexp().ReplaceAllStringFunc(text, func(doc string) string {
			return strings.Repeat("\n", strings.Count(doc, "\n"))
		})
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		code := strings.TrimSpace(line)
		comment := strings.HasPrefix(code, "#")
		if lang == javaScript {
			comment = comment || strings.HasPrefix(code, "//") || strings.HasPrefix(code, "/*") || strings.HasPrefix(code, "* ")
		}
		if !comment {
			out.WriteString(line)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// shellTree returns the syntax of shell source, or nil.
func (s *source) shellTree() *syntax.File {
	if !s.parsed && s.language == shellLanguage {
		if tree, err := parseShell(s.text, syntax.LangBash); err == nil {
			s.tree = tree
		}
	}
	s.parsed = true
	return s.tree
}

// shellSteps returns the programs that shell source starts: for each, its first certain step and its first optional one.
func (s *source) shellSteps() []step {
	return s.steps.get(func() []step {
		w := walker{text: s.text, vars: func(string) (string, bool) { return "", false }}
		if tree := s.shellTree(); tree != nil {
			w.statements(tree.Stmts, false)
		}
		type use struct {
			program  string
			optional bool
		}
		seen := map[use]bool{}
		return slices.DeleteFunc(w.steps, func(st step) bool {
			key := use{st.program.value, st.optional}
			repeated := seen[key]
			seen[key] = true
			return repeated
		})
	})
}

// find returns the offset of a pattern's first match, or -1.
func (s *source) find(p pattern) int {
	if at := p.regexp().FindStringIndex(s.text); at != nil {
		return at[0]
	}
	return -1
}

// at places a finding at an offset of a script. One in the command keeps the entry's place.
func (s *source) at(offset int, f Finding) Finding {
	if s.path != "" {
		offset = min(offset, len(s.text))
		line, _, _ := strings.Cut(s.text[strings.LastIndexByte(s.text[:offset], '\n')+1:], "\n")
		f.File, f.Line, f.shared = s.path, 1+strings.Count(s.text[:offset], "\n"), true
		if line = strings.TrimSpace(line); line != "" {
			f.Evidence = append([]string{"code: " + clip(line)}, f.Evidence...)
		}
	}
	return f
}

// A disk gives access to this machine's scripts. A nil disk has none, which is how
// the paths in a stranger's capture stay unopened.
type disk struct {
	scripts  map[string]*source
	programs map[[2]string]string // by PATH and name
}

// maxScripts bounds the memory that a disk holds.
const maxScripts = 128

func (d *disk) script(path string, lang language) *source {
	key := string(lang) + ":" + path
	if d.scripts[key] == nil {
		if d.scripts == nil || len(d.scripts) == maxScripts {
			d.scripts = map[string]*source{}
		}
		d.scripts[key] = readScript(path, lang)
	}
	return d.scripts[key]
}

// program returns the first file in the folders of a PATH that name would start, or "".
func (d *disk) program(path, name string) string {
	key := [2]string{path, name}
	found, done := d.programs[key]
	if done {
		return found
	}
	for _, dir := range filepath.SplitList(path) {
		// Given a path, LookPath applies this system's idea of a program, PATHEXT included.
		if found, _ = exec.LookPath(filepath.Join(dir, name)); found != "" {
			break
		}
	}
	if d.programs == nil || len(d.programs) == maxScripts {
		d.programs = map[[2]string]string{}
	}
	d.programs[key] = found
	return found
}
