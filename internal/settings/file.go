package settings

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"hookcap/internal/files"
	"hookcap/internal/settings/wrapped"
)

// A File is one place where hooks can be configured.
type File struct {
	Path   string
	Scope  Scope
	Format Format
	Raw    []byte // as on disk
	Root   *Node  // an object, or nil if nothing can be made out

	// Dropped reports that the agent takes nothing from the file. The Problems
	// whose Effect is DropsFile or StopsHost say why.
	Dropped  bool
	Problems []Problem
	// Borrowed reports that the file is another agent's, whose hooks this one runs too.
	Borrowed bool
	Hooks    []*Hook // in a dropped file, those that can still be made out

	// Observers counts the hooks that hookcap has added to see payloads. They are not among Hooks.
	Observers int

	// Env holds the variables that the file gives to hooks.
	Env map[string]string
	// PluginID, such as "name@marketplace", and PluginRoot, its folder, are set for
	// a plugin's files, its skills and agents included.
	PluginID, PluginRoot string

	lineStarts []int
	mute       bool
}

// Scope says whose a file is.
type Scope string

// The scopes.
const (
	Managed Scope = "managed"
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Flag    Scope = "flag" // given on the agent's command line
	Plugin  Scope = "plugin"
	Skill   Scope = "skill" // its hooks run once the skill has been used
	Agent   Scope = "agent" // its hooks run while the subagent does
)

// Format is a file's syntax.
type Format string

// The formats.
const (
	JSON        Format = "JSON"
	TOML        Format = "TOML"
	FrontMatter Format = "YAML front matter"
)

// FormatOf goes by a path's extension: .toml, .md, or else JSON.
func FormatOf(path string) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		return TOML
	case ".md":
		return FrontMatter
	}
	return JSON
}

// An Interpreter fills in a File from its Raw bytes, as one agent reads them. It
// calls Decode, and then adds the hooks and reports the problems.
type Interpreter func(*File)

// Read reads one file by itself. It returns nil if there is no such file.
func Read(interpret Interpreter, path string, scope Scope) *File {
	raw, err := files.Read(path)
	if err != nil {
		interpret = func(f *File) { f.Report(Unreadable, DropsFile, 0, "", "cannot be read: %v", err) }
	} else if raw == nil {
		return nil
	}
	return Parse(interpret, path, scope, raw)
}

// Parse interprets the content of one file by itself. It sees through the entries
// that hookcap has rewritten, and leaves out those that it has added.
func Parse(interpret Interpreter, path string, scope Scope, raw []byte) *File {
	f := &File{Path: path, Scope: scope, Format: FormatOf(path), Raw: raw, lineStarts: lineStarts(raw)}
	interpret(f)
	slices.SortStableFunc(f.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	for _, h := range f.Hooks {
		if f.Dropped {
			h.Off = FileDropped
		}
		h.OnDisk = h.Entry
		h.Entry, h.Wrapped = wrapped.Original(h.OnDisk)
	}
	all := len(f.Hooks)
	f.Hooks = slices.DeleteFunc(f.Hooks, func(h *Hook) bool { return wrapped.IsObserver(h.Command) })
	f.Observers = all - len(f.Hooks)
	return f
}

// A Tolerance says which departures from JSON an agent's parser lets pass.
type Tolerance uint8

// The departures. They can be combined.
const (
	Strict Tolerance = 0
	// Lenient passes an empty file and invalid Unicode, as JavaScript programs do.
	Lenient Tolerance = 1 << iota
	// NoBOM is for a parser that does not skip a byte order mark.
	NoBOM
	// Comments passes those of JavaScript, but no trailing comma.
	Comments
	// LittleEndian passes the UTF-16 that Windows PowerShell's > writes.
	LittleEndian
)

// UTF8BOM is the byte order mark that some editors put before UTF-8.
const UTF8BOM = "\xef\xbb\xbf"

// maxCommas bounds the values of a JSON or TOML file before it is parsed. Each takes far more memory than its text.
const maxCommas = 500_000

// Decode sets f.Root, and reports what keeps the file from parsing.
func (f *File) Decode(tolerance Tolerance) {
	effect := DropsFile
	if f.Format == TOML {
		effect = StopsHost
	}
	src := f.Raw
	if isUTF16(src) {
		if tolerance&LittleEndian == 0 || src[0] != 0xff {
			f.Report(UTF16, effect, 0, "", "the file is saved as UTF-16, and is read as UTF-8")
		}
		// Its hooks are listed on the lines that an editor shows.
		src = fromUTF16(src)
		f.lineStarts = lineStarts(src)
	}
	switch src = blankBOM(src); {
	case f.Format != FrontMatter && bytes.Count(src, []byte(",")) > maxCommas:
		f.Report(Unreadable, DropsFile, 0, "", "cannot be read: it has more than %d commas", maxCommas)
	case f.Format == TOML:
		f.Root = f.decodeTOML(src)
	case f.Format == FrontMatter:
		f.Root = f.decodeFrontMatter(src)
	case tolerance&Lenient != 0 && len(bytes.TrimSpace(src)) == 0:
	case tolerance&Comments != 0:
		f.Root = f.decodeJSON(blankComments(src), true)
	default:
		f.Root = f.decodeJSON(src, tolerance&Lenient != 0)
	}
	if f.Root != nil && !f.Root.Is(Object) {
		f.Report(WrongType, effect, f.Root.At, "", "the file must hold an object, not %s", f.Root)
		f.Root = nil
	}
	if tolerance&NoBOM != 0 && f.Root != nil && f.Format == JSON && bytes.HasPrefix(f.Raw, []byte(UTF8BOM)) {
		f.Report(BOM, DropsFile, 0, "", "the file starts with a byte order mark")
	}
}

// Editable reports whether the places of the file's values are those of its bytes.
func (f *File) Editable() bool { return !isUTF16(f.Raw) }

func isUTF16(src []byte) bool {
	return bytes.HasPrefix(src, []byte("\xff\xfe")) || bytes.HasPrefix(src, []byte("\xfe\xff"))
}

func fromUTF16(src []byte) []byte {
	src, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(src) // it replaces what is invalid
	return src
}

// blankBOM puts spaces in the place of a byte order mark, so that offsets still hold.
func blankBOM(src []byte) []byte {
	if rest, ok := bytes.CutPrefix(src, []byte(UTF8BOM)); ok {
		return slices.Concat([]byte("   "), rest)
	}
	return src
}
