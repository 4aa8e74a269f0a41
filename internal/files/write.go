package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// tempMark is in the name of a file that is not in place yet.
const tempMark = ".hookcap-tmp-"

// errOvertaken means that someone else wrote a file while it was being edited.
var errOvertaken = errors.New("another program keeps changing it; try again")

// Step is called before each change to the disk, so that tests can kill the process there.
var Step = func() {}

// A Change maps a file's content to its new content. Both are nil for a file
// that does not exist.
type Change func(content []byte) ([]byte, error)

// Edit applies a change to a user's file atomically, and reports whether the
// file is different now. The agent writes the same files and takes no lock, so
// the change starts over if the file does not stay as it was read.
func Edit(path string, apply Change) (changed bool, err error) {
	target := FollowLinks(path)
	removeTemps(target)
	for attempt := range 20 {
		time.Sleep(time.Duration(attempt) * time.Millisecond)
		// Windows refuses the rename, a LinkError, while anyone has the file open.
		if changed, err = tryEdit(target, apply); !errors.Is(err, errOvertaken) && !errors.As(err, new(*os.LinkError)) {
			break
		}
	}
	return changed && err == nil, err
}

func tryEdit(path string, apply Change) (changed bool, err error) {
	before, err := Read(path)
	if err != nil {
		return false, err
	}
	unchanged := func() error {
		if now, err := Read(path); err != nil || !sameContent(now, before) {
			return errOvertaken
		}
		return nil
	}
	after, err := apply(before)
	switch {
	case err != nil:
		return false, errors.Join(unchanged(), err) // it may have been half written
	case sameContent(before, after):
		return false, nil
	case after == nil:
		Step()
		if err := unchanged(); err != nil {
			return false, err
		}
		return true, os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	return true, replaceFile(path, holding(after), mode, unchanged)
}

func sameContent(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// WriteOwn puts a file in hookcap's own folder, atomically.
func WriteOwn(path string, content []byte, mode fs.FileMode) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return os.Chmod(path, mode)
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = replaceFile(path, holding(content), mode, func() error { return nil })
	}
	if err != nil {
		return fmt.Errorf("cannot write in hookcap's folder: %w; set HOOKCAP_HOME to another one", err)
	}
	return nil
}

// WritePrivate replaces a file at once, with one that only the user can read.
func WritePrivate(path string, fill func(io.Writer) error) error {
	return replaceFile(FollowLinks(path), fill, 0o600, func() error { return nil })
}

func holding(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// replaceFile runs lastCheck after the slow steps, just before the new file goes in.
func replaceFile(path string, fill func(io.Writer) error, mode fs.FileMode, lastCheck func() error) (err error) {
	Step()
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+tempMark)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(temp.Name())
		}
	}()
	err = fill(temp)
	keepOwner(temp, path)
	if err := errors.Join(err, temp.Sync(), temp.Close(), os.Chmod(temp.Name(), mode)); err != nil {
		return err
	}
	Step()
	if err := lastCheck(); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// removeTemps clears up after an edit of path that was killed.
func removeTemps(path string) {
	for _, other := range In(filepath.Dir(path)) {
		if strings.HasPrefix(filepath.Base(other), "."+filepath.Base(path)+tempMark) {
			_ = os.Remove(other)
		}
	}
}
