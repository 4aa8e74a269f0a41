package export

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/files"
)

const (
	maxFiles = 100_000
	// A larger file is linked to, and not copied. It is no script.
	maxCopied = 1 << 20
)

// installed names the folders that a recipient fills by installing the project's dependencies.
var installed = []string{"node_modules", ".venv", "venv"}

// checkOut gives the folder to what another checkout of a project would have once the work in
// it is shared: all that git does not ignore, or everything if there is no repository.
func checkOut(ctx context.Context, from, to string) error {
	git := func(dir string, args ...string) ([]byte, error) {
		// The repository's own settings must not start a program.
		cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
		cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }) // they may point at the sender's index
		return cmd.Output()
	}
	listed, err := git(from, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil || !files.Exists(from, ".git") {
		return copyFiles(from, to, walk(from, filepath.Dir(to)))
	}
	// Hooks ask git for the top folder and the branch.
	if _, err := git(from, "clone", "--quiet", "--shared", "--no-checkout", ".", to); err != nil {
		return fmt.Errorf("git cannot clone the project: %w", err)
	}
	_, _ = git(to, "reset", "--quiet") // it fails where there is no commit yet
	return copyFiles(from, to, func(yield func(string) bool) {
		for _, name := range slices.Concat(installed, strings.Split(string(listed), "\x00")) {
			names := slices.Values([]string{name})
			if !slices.Contains(installed, name) && name != "" && files.Exists(from, name, ".git") { // a submodule
				names = walkBelow(from, name, to)
			}
			for name := range names {
				if !yield(name) {
					return
				}
			}
		}
	})
}

// walk yields the names of all that is in a folder, apart from a repository's own files and the folder to skip.
func walk(dir, skip string) iter.Seq[string] { return walkBelow(dir, ".", skip) }

func walkBelow(dir, start, skip string) iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = fs.WalkDir(os.DirFS(dir), filepath.ToSlash(filepath.Clean(start)), func(name string, entry fs.DirEntry, err error) error {
			switch readable := err == nil; {
			case !readable: // it is not shared either
			case entry.IsDir() && (entry.Name() == ".git" || files.Same(filepath.Join(dir, name), skip)):
				return fs.SkipDir
			case entry.Name() != ".git" && !yield(name):
				return fs.SkipAll
			case entry.IsDir() && slices.Contains(installed, entry.Name()):
				return fs.SkipDir
			}
			return nil
		})
	}
}

func copyFiles(from, to string, names iter.Seq[string]) error {
	var all []string
	for name := range names {
		if all = append(all, name); len(all) > maxFiles {
			return fmt.Errorf("%s has more than %d files, which is too many to copy; leave out --verify", from, maxFiles)
		}
	}
	err := os.MkdirAll(to, 0o700)
	for i := 0; i < len(all) && err == nil; i++ {
		err = copyFile(filepath.Join(from, all[i]), filepath.Join(to, all[i]))
	}
	return err
}

func copyFile(from, to string) error {
	info, absent := os.Lstat(from)
	if _, there := os.Lstat(to); absent != nil || there == nil {
		return nil //nolint:nilerr // git also lists a file that has been deleted
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	switch link, _ := os.Readlink(from); {
	case link != "", info.Size() > maxCopied && !info.IsDir(), slices.Contains(installed, info.Name()):
		_ = os.Symlink(cmp.Or(link, from), to) // where links cannot be made, a hook that needs it is not verified
	case info.IsDir():
		return os.Mkdir(to, 0o700)
	case info.Mode().IsRegular():
		if content, err := os.ReadFile(from); err == nil {
			return os.WriteFile(to, content, info.Mode().Perm())
		}
	}
	return nil
}
