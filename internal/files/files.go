// Package files looks at the disk and writes to it, with the care that other
// people's files need: a read never blocks, and a write is atomic.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Exists reports whether there is a file or a folder at the joined path.
func Exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// IsFile reports whether there is anything but a folder at a path.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// IsDir reports whether there is a folder at a path.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Same reports whether two paths lead to one file or folder.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Below returns path relative to dir, and whether it lies in dir.
func Below(dir, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Within reports whether path is dir or lies in it. It does not follow links.
func Within(dir, path string) bool {
	_, inside := Below(dir, path)
	return inside
}

// In returns the sorted paths in a folder, or none if it cannot be read.
func In(dir string) []string {
	list, _ := os.ReadDir(dir)
	paths := make([]string, len(list))
	for i, entry := range list {
		paths[i] = filepath.Join(dir, entry.Name())
	}
	return paths
}

// DownTo lists root, dir and the folders between them, from the top.
func DownTo(root, dir string) []string {
	if dir == root || dir == filepath.Dir(dir) {
		return []string{dir}
	}
	return append(DownTo(root, filepath.Dir(dir)), dir)
}

// Runnable reports whether path is a program that this user may start. A shell
// takes an empty file for a script that succeeds, so that does not count.
func Runnable(path string) bool {
	info, statErr := os.Stat(path)
	_, execErr := exec.LookPath(path)
	return statErr == nil && execErr == nil && info.Size() > 0
}

// FollowLinks returns the file that path leads to, even if that does not exist yet.
func FollowLinks(path string) string {
	for range 40 {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

// maxSize is far above any real settings file.
const maxSize = 8 << 20

// Read returns the content of a small regular file, or nil if there is no such file.
// It refuses what could block or exhaust a reader, such as a FIFO or a huge file.
// Its errors do not repeat the path.
func Read(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return nil, fmt.Errorf("it is larger than %d MiB", maxSize>>20)
	}
	content := make([]byte, info.Size())
	n, err := io.ReadFull(file, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it has just been rewritten
	}
	return content[:n], err
}
