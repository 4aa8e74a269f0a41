package swap

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"

	"hookcap/internal/files"
)

// tracked reports whether git tracks a file, or the one that it links to.
func tracked(ctx context.Context, path string) bool {
	return git(ctx, files.FollowLinks(path), "--literal-pathspecs", "ls-files", "--error-unmatch") == nil
}

// unignored reports whether a file is in a repository, and "git add ." would take it.
func unignored(ctx context.Context, path string) bool {
	exit, ran := errors.AsType[*exec.ExitError](git(ctx, path, "check-ignore", "--quiet"))
	return ran && exit.ExitCode() == 1
}

// git asks about a file. It keeps the repository's own settings from starting a program.
func git(ctx context.Context, path string, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"-c", "core.fsmonitor=false"}, args, []string{"--", "./" + filepath.Base(path)})...)
	cmd.Dir = filepath.Dir(path)
	return cmd.Run()
}
