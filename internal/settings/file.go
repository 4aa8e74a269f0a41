package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"

	"hookcap/internal/host"
	"hookcap/internal/wrapped"
)

// maxFileSize is far above any real settings file.
const maxFileSize = 8 << 20

const utf8BOM = "\xef\xbb\xbf"

// Read reads one file by itself. It returns nil if there is no such file.
func Read(h *host.Host, path string, scope Scope) *File {
	raw, err := readRegular(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err != nil {
		f := newFile(path, scope, nil)
		if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
			err = pathErr.Err
		}
		f.report(Unreadable, DropsFile, 0, "", "cannot be read: %v", err)
		return f
	}
	return Parse(h, path, scope, raw)
}

// Parse interprets the content of one file by itself. The path's extension gives
// the format: .toml, .md, or else JSON.
func Parse(h *host.Host, path string, scope Scope, raw []byte) *File {
	f := newFile(path, scope, raw)
	dialectOf(h).interpret(f)
	f.finish()
	return f
}

func newFile(path string, scope Scope, raw []byte) *File {
	f := &File{Path: path, Scope: scope, Format: JSON, Raw: raw, lineStarts: lineStarts(raw)}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		f.Format = TOML
	case ".md":
		f.Format = FrontMatter
	}
	return f
}

// finish draws the consequences of the file's problems, and sees through hookcap's own entries.
func (f *File) finish() {
	slices.SortStableFunc(f.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	for _, h := range f.Hooks {
		if f.Dropped {
			h.Off = FileDropped
		}
		h.OnDisk = wrapped.Entry{Command: h.Command, Args: h.Args, Shell: h.Shell}
		if original, ok := wrapped.Original(h.OnDisk); ok {
			h.Command, h.Args, h.Shell, h.Wrapped = original.Command, original.Args, original.Shell, true
		}
	}
}

// decode sets f.root, to an object or nil. With lenient, an empty file and
// invalid Unicode pass for JSON.
func (f *File) decode(lenient bool) {
	effect := DropsFile
	if f.Format == TOML {
		effect = StopsHost
	}
	src := f.Raw
	if bytes.HasPrefix(src, []byte("\xff\xfe")) || bytes.HasPrefix(src, []byte("\xfe\xff")) {
		f.report(UTF16, effect, 0, "", "the file is saved as UTF-16, and is read as UTF-8")
		// Its hooks are still worth listing, on the lines that an editor shows.
		src, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(src)
		f.lineStarts = lineStarts(src)
	}
	if rest, ok := bytes.CutPrefix(src, []byte(utf8BOM)); ok {
		src = slices.Concat([]byte("   "), rest) // keeps offsets
	}
	switch {
	case f.Format == TOML:
		f.root = f.decodeTOML(src)
	case f.Format == FrontMatter:
		f.root = f.decodeFrontMatter(src)
	case !lenient || len(bytes.TrimSpace(src)) > 0:
		f.root = f.decodeJSON(src, lenient)
	}
	if f.root != nil && !f.root.is(object) {
		f.report(WrongType, effect, f.root.at, "", "the file must hold an object, not %s", f.root)
		f.root = nil
	}
}

// refuseBOM reports a byte order mark, in a file where the host does not skip one.
func (f *File) refuseBOM() {
	if bytes.HasPrefix(f.Raw, []byte(utf8BOM)) {
		f.report(BOM, DropsFile, 0, "", "the file starts with a byte order mark")
	}
}

// readRegular refuses what could block or exhaust a reader: a FIFO, a device, a huge file.
func readRegular(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	}
	raw := make([]byte, info.Size())
	n, err := io.ReadFull(file, raw)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it has just been rewritten
	}
	return raw[:n], err
}

// readIndex returns the tree of a JSON file that only leads to hooks; nil if it
// is absent or broken.
func readIndex(path ...string) *node {
	raw, err := readRegular(filepath.Join(path...))
	if err != nil {
		return nil
	}
	root, _, err := jsonTree(bytes.TrimPrefix(raw, []byte(utf8BOM)), true)
	if err != nil {
		return nil
	}
	return root
}

// entries returns the paths in a folder, sorted; none if it cannot be read.
func entries(dir string) []string {
	list, _ := os.ReadDir(dir)
	paths := make([]string, len(list))
	for i, entry := range list {
		paths[i] = filepath.Join(dir, entry.Name())
	}
	return paths
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// sameFile reports whether two paths lead to one file or folder.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
