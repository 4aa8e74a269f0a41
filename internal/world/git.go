package world

import (
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/files"
)

// Checkout returns the top of the repository that holds dir, or "".
func Checkout(dir string) string {
	for _, dir := range slices.Backward(files.DownTo("", dir)) {
		if files.Exists(dir, ".git") {
			return dir
		}
	}
	return ""
}

// commit returns what git rev-parse HEAD would, or "" where it takes git to find that out.
func commit(dir string) string {
	top := Checkout(dir)
	if top == "" {
		return ""
	}
	read := func(path ...string) string { return strings.TrimSpace(string(small(filepath.Join(path...)))) }
	git := filepath.Join(top, ".git")
	if link, ok := strings.CutPrefix(read(git), "gitdir: "); ok { // a worktree or a submodule
		git = within(top, link)
	}
	head := read(git, "HEAD")
	if ref, ok := strings.CutPrefix(head, "ref: "); ok {
		common := within(git, read(git, "commondir"))
		if head = read(common, ref); head == "" {
			before, _, found := strings.Cut(read(common, "packed-refs")+"\n", " "+ref+"\n")
			if found {
				head = before[strings.LastIndexByte(before, '\n')+1:]
			}
		}
	}
	if len(head) != 40 && len(head) != 64 || strings.Trim(head, "0123456789abcdef") != "" {
		return ""
	}
	return head
}

// within returns a path as it is understood in dir.
func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
