package export

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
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

func git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	// The repository's own settings must not start a program.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }) // they may point at the sender's index
	return cmd.Output()
}

// checkOut fills a folder as another checkout of a project would be, once its work is shared:
// with all that git does not ignore, or with everything if there is no repository.
func checkOut(ctx context.Context, from, to string) error {
	listed, err := git(ctx, from, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil || !files.Exists(from, ".git") {
		return copyFiles(from, to, walk(from, ".", filepath.Dir(to)))
	}
	// Hooks ask git for the top folder and the branch.
	if _, err := git(ctx, from, "clone", "--quiet", "--shared", "--no-checkout", ".", to); err != nil {
		return fmt.Errorf("git cannot clone the project: %w", err)
	}
	names := slices.Clone(installed)
	for name := range strings.SplitSeq(string(listed), "\x00") {
		if !slices.Contains(installed, name) && name != "" && files.Exists(from, name, ".git") { // a submodule
			names = append(names, walk(from, name, to)...)
		} else {
			names = append(names, name)
		}
	}
	err = copyFiles(from, to, names)
	// The index is made last, or git diff-index would call every file changed. This fails where there is no commit yet.
	_, _ = git(ctx, to, "reset")
	return err
}

// walk returns the names in dir of all that is below start, apart from a repository's own
// files and the folder to skip. It stops once they are too many to copy.
func walk(dir, start, skip string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), filepath.ToSlash(filepath.Clean(start)), func(name string, entry fs.DirEntry, err error) error {
		switch readable := err == nil; {
		case len(names) > maxFiles:
			return fs.SkipAll
		case !readable: // it is not shared either
		case entry.IsDir() && (entry.Name() == ".git" || files.Same(filepath.Join(dir, name), skip)):
			return fs.SkipDir
		case entry.Name() != ".git":
			if names = append(names, name); entry.IsDir() && slices.Contains(installed, entry.Name()) {
				return fs.SkipDir
			}
		}
		return nil
	})
	return names
}

func copyFiles(from, to string, names []string) error {
	if len(names) > maxFiles {
		return fmt.Errorf("%s has more than %d files, which is too many to copy; leave out --verify", from, maxFiles)
	}
	err := os.MkdirAll(to, 0o700)
	for i := 0; i < len(names) && err == nil; i++ {
		err = copyFile(filepath.Join(from, names[i]), filepath.Join(to, names[i]))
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
