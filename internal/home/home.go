// Package home finds the current project and hookcap's own folder for it.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/files"
)

// Dir returns hookcap's own folder: $HOOKCAP_HOME, or one in the user's state folder.
func Dir() (string, error) {
	if dir := os.Getenv("HOOKCAP_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	state := os.Getenv("XDG_STATE_HOME")
	if runtime.GOOS == "windows" {
		state = os.Getenv("LOCALAPPDATA")
	}
	if !filepath.IsAbs(state) {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("no folder for captures: %w; set HOOKCAP_HOME", err)
		}
		state = filepath.Join(user, ".local", "state")
	}
	return filepath.Join(state, "hookcap"), nil
}

// A Project is a folder that an agent works in.
type Project struct {
	// Dir is the nearest folder that has agent settings, or else Root.
	Dir string
	// Root is the top of the repository, or Dir outside one. A project has one
	// log, whichever of its folders the agent started in.
	Root string
	// State is hookcap's folder for this project. It may not exist yet.
	State string
}

// Log returns the path of the project's log.
func (p Project) Log() string { return filepath.Join(p.State, "log.bin") }

// Find returns the project that contains dir. A folder that holds one of
// settingsFolders has agent settings.
func Find(dir string, settingsFolders []string) (Project, error) {
	own, err := Dir()
	if err != nil {
		return Project{}, err
	}
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Project{}, fmt.Errorf("finding the project: %w", err)
	}
	p := locate(dir, own, settingsFolders)
	p.State = stateDir(own, p.Root)
	return p, nil
}

// locate walks up from start. The user's home is no project of the folders below
// it, though it has agent settings and is sometimes a repository.
func locate(start, own string, settingsFolders []string) Project {
	user, _ := os.UserHomeDir()
	user, _ = filepath.EvalSymlinks(user)
	nearest := ""
	for dir := start; dir == start || dir != user; dir = filepath.Dir(dir) {
		if nearest == "" && slices.ContainsFunc(settingsFolders, func(name string) bool { return files.Exists(dir, name) }) {
			nearest = dir
		}
		if files.Exists(dir, ".git") {
			if nearest == "" {
				nearest = dir
			}
			return Project{Dir: nearest, Root: dir}
		}
		// A folder with only user-level hooks has no settings, but it has captures.
		if nearest == "" && files.Exists(stateDir(own, dir)) {
			nearest = dir
		}
		if dir == filepath.Dir(dir) || dir == user {
			break
		}
	}
	if nearest == "" {
		nearest = start
	}
	return Project{Dir: nearest, Root: nearest}
}

// stateDir names the folder after the project, for people, and after a hash of
// its path, to tell namesakes apart.
func stateDir(own, root string) string {
	if runtime.GOOS == "windows" {
		root = strings.ToLower(root)
	}
	sum := sha256.Sum256([]byte(root))
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, filepath.Base(root))
	return filepath.Join(own, "projects", fmt.Sprintf("%.40s-%s", name, hex.EncodeToString(sum[:6])))
}

// MainCheckout returns the checkout that root is a git worktree of, or else root.
func MainCheckout(root string) string {
	link, _ := files.Read(filepath.Join(root, ".git"))
	gitDir, ok := strings.CutPrefix(string(link), "gitdir:")
	if gitDir = strings.TrimSpace(gitDir); !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(root, gitDir)
	}
	if worktrees := filepath.Dir(gitDir); ok && filepath.Base(worktrees) == "worktrees" {
		return filepath.Dir(filepath.Dir(worktrees))
	}
	return root
}
