package logs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Parts returns the paths of the files that hold the set's lines, oldest first.
// A set that does not exist has none.
func Parts(path string) ([]string, error) {
	parts, err := rotatedParts(path)
	if _, statErr := os.Stat(path); statErr == nil {
		parts = append(parts, path)
	}
	return append(parts, waitingBatches(path)...), err
}

// Remove deletes the set's lines and its notes of losses. Writers may carry on.
func Remove(path string) error {
	parts, err := Parts(path)
	for _, c := range causes {
		notes := notePaths(path, c)
		parts = append(parts, notes[:]...)
	}
	for _, part := range parts {
		if _, absent := os.Lstat(part); absent == nil {
			err = errors.Join(err, remove(part))
		}
	}
	return errors.Join(err, os.RemoveAll(waitingDir(path)))
}

// remove frees a file's name at once. On some Windows file systems a deleted file
// keeps it, unusable, for as long as a reader has the file open.
func remove(path string) error {
	aside := fmt.Sprintf("%s.%d%s", path, time.Now().UnixNano(), unfinishedSuffix)
	if runtime.GOOS == "windows" && os.Rename(path, aside) == nil {
		path = aside
	}
	return os.Remove(path)
}

// rotatedParts finds the files that lumberjack has named after path. Their names
// sort by age.
func rotatedParts(path string) ([]string, error) {
	dir, ext := filepath.Dir(path), filepath.Ext(path)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	prefix := strings.TrimSuffix(filepath.Base(path), ext) + "-"
	var parts []string
	for _, entry := range entries {
		stamp, named := strings.CutPrefix(entry.Name(), prefix)
		stamp, typed := strings.CutSuffix(stamp, ext)
		if !named || !typed {
			continue
		}
		if _, err := time.Parse("2006-01-02T15-04-05.000", stamp); err == nil {
			parts = append(parts, filepath.Join(dir, entry.Name()))
		}
	}
	return parts, err
}

// openShared opens a file without keeping Windows from renaming or deleting it,
// as os.Open would.
func openShared(path string) (*os.File, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}
