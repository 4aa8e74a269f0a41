package script

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScript bounds what is read of a script. A longer one is generated or compiled,
// and only its start is examined.
const maxScript = 256 << 10

// A Source is the text of a hook's program: a script, or a part of its command.
type Source struct {
	Path     string // "" for a part of the command
	Language Language
	Text     string // without comment lines; "" if the file is not all there, or is not text

	// These describe a file.
	Info fs.FileInfo
	Err  error  // why there is no info
	Head string // its first line, byte for byte

	kept cache // what has been made of the text, as a script is looked at for each of its calls
}

// A cache keeps a bounded number of computed values. The zero value is ready.
type cache map[string]any

// remember returns what a cache has under a key, and computes it if need be.
func remember[T any](c *cache, key string, compute func() T) T {
	value, done := (*c)[key].(T)
	if !done {
		if value = compute(); *c == nil || len(*c) == 1024 {
			*c = cache{}
		}
		(*c)[key] = value
	}
	return value
}

// readScript never blocks, and reads nothing from a FIFO or a device.
func readScript(path string, lang Language) *Source {
	s := &Source{Path: path, Language: lang}
	if s.Info, s.Err = os.Stat(path); s.Err != nil || !s.Info.Mode().IsRegular() {
		return s
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return s
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxScript+1)) // a part is judged like a file that is too long
	head, _, _ := bytes.Cut(data[:min(len(data), 256)], []byte("\n"))
	s.Head = string(head)
	s.Language = cmp.Or(lang, Interprets(s.Shebang()))
	if int64(len(data)) == s.Info.Size() && len(data) <= maxScript && bytes.IndexByte(data, 0) < 0 {
		s.Text = withoutComments(strings.TrimPrefix(string(data), settings.UTF8BOM), s.Language)
	}
	return s
}

// Shebang returns the program that the #! line names, seen through env.
func (s *Source) Shebang() string {
	line, found := strings.CutPrefix(s.Head, "#!")
	for i, field := range strings.Fields(line) {
		if found && (i > 0 || phrase.BaseName(field) != "env") && !strings.HasPrefix(field, "-") && !strings.Contains(field, "=") {
			return field
		}
	}
	return ""
}

const docString lazy.Pattern = `(?ms)^[ \t]*(?:""".*?"""|'''.*?''')`

// withoutComments empties the lines that are comments, and keeps the numbers of the others.
func withoutComments(text string, lang Language) string {
	if lang == Python && phrase.ContainsAny(text, `"""`, "'''") {
		text = docString.Regexp().ReplaceAllStringFunc(text, func(doc string) string {
			return strings.Repeat("\n", strings.Count(doc, "\n"))
		})
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		code := strings.TrimSpace(line)
		comment := strings.HasPrefix(code, "#")
		if lang == JavaScript {
			comment = comment || strings.HasPrefix(code, "//") || strings.HasPrefix(code, "/*") || strings.HasPrefix(code, "* ")
		}
		if !comment {
			out.WriteString(line)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// ShellTree returns the syntax of shell source, or nil.
func (s *Source) ShellTree() *syntax.File {
	if s.Language != Shell {
		return nil
	}
	return remember(&s.kept, "tree", func() *syntax.File {
		tree, _ := parseShell(s.Text)
		return tree
	})
}

// ShellSteps returns the programs that shell source starts: for each, its first certain step and its first optional one.
func (s *Source) ShellSteps() []Step {
	return remember(&s.kept, "steps", func() []Step {
		type use struct {
			program  string
			optional bool
		}
		seen := map[use]bool{}
		return slices.DeleteFunc(stepsIn(s.ShellTree(), s.Text, noVariables), func(st Step) bool {
			key := use{st.Program.Value, st.Optional}
			repeated := seen[key]
			seen[key] = true
			return repeated
		})
	})
}

// Has reports whether a pattern is found in the text.
func (s *Source) Has(p lazy.Pattern) bool {
	return remember(&s.kept, "has "+string(p), func() bool { return p.In(s.Text) })
}

// Line returns the text of a line, counted from 1, without the space around it.
func (s *Source) Line(number int) string {
	if lines := remember(&s.kept, "lines", func() []string { return strings.Split(s.Text, "\n") }); 0 < number && number <= len(lines) {
		return strings.TrimSpace(lines[number-1])
	}
	return ""
}

// LineAt returns the number of the line that holds an offset.
func (s *Source) LineAt(offset int) int {
	return 1 + strings.Count(s.Text[:min(offset, len(s.Text))], "\n")
}

// A Disk gives access to this machine's scripts. A nil disk has none, which is how
// the paths in a stranger's capture stay unopened.
type Disk struct{ kept cache }

// Script returns the script at a path, present or not. Without a language, its #! line tells.
func (d *Disk) Script(path string, lang Language) *Source {
	if d == nil {
		return &Source{Path: path, Language: lang}
	}
	return remember(&d.kept, "script "+string(lang)+":"+path, func() *Source { return readScript(path, lang) })
}

// Program returns the first file in the folders of a PATH that name would start, or "".
func (d *Disk) Program(path, name string) string {
	return remember(&d.kept, "program "+path+"\x00"+name, func() string {
		for _, dir := range filepath.SplitList(path) {
			// Given a path, LookPath applies this system's idea of a program, PATHEXT included.
			if found, _ := exec.LookPath(filepath.Join(dir, name)); found != "" {
				return found
			}
		}
		return ""
	})
}

// A Redirection is a file that a shell opens for a command, with an operator such as >>.
type Redirection struct{ Path, Operator string }

// Redirections returns the files that the statements around a line are given, as far as their names are known.
func (s *Source) Redirections(line int, vars Lookup) (all []Redirection) {
	if s.ShellTree() == nil {
		return nil
	}
	w := walker{text: s.Text, vars: vars}
	syntax.Walk(s.ShellTree(), func(n syntax.Node) bool {
		if n == nil || int(n.Pos().Line()) > line || int(n.End().Line()) < line {
			return false
		}
		if stmt, ok := n.(*syntax.Stmt); ok {
			for _, r := range stmt.Redirs {
				op, name := r.Op.String(), w.word(r.Word)
				if name.Known && phrase.Listed("< > >> >| &> &>>", op) && !strings.HasPrefix(name.Value, "/dev/") {
					all = append(all, Redirection{name.Value, op})
				}
			}
		}
		return true
	})
	return all
}
