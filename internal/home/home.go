// Package home finds the current project and hookcap's own folder for it.
package home

import (
	"cmp"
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
	// Main is the checkout that Root is a git worktree of, or else Root.
	Main string
	// State is hookcap's folder for this project. It may not exist yet.
	State string

	start string // the folder that the project was found from
}

// Here returns the project as an agent sees it that is started in the folder which it
// was found from. Outside a repository, that folder is a project of its own.
func (p Project) Here() Project {
	if p.Dir = cmp.Or(p.start, p.Dir); p.Dir != p.Root && !p.InRepository() {
		p.Root, p.Main, p.State = p.Dir, p.Dir, stateDir(filepath.Dir(filepath.Dir(p.State)), p.Dir)
	}
	return p
}

// InRepository reports whether Root is the top of a git checkout.
func (p Project) InRepository() bool { return files.Exists(p.Root, ".git") }

// Marker returns the file that exists while capture is on.
func (p Project) Marker() string { return filepath.Join(p.State, "capturing") }

// All returns every project that hookcap has a folder for. Only their State is set.
func All() ([]Project, error) {
	own, err := Dir()
	if err != nil {
		return nil, err
	}
	var all []Project
	for _, state := range files.In(filepath.Join(own, "projects")) {
		all = append(all, Project{State: state})
	}
	return all, nil
}

// Holds reports whether State is the folder of a project at root.
func (p Project) Holds(root string) bool {
	return filepath.Base(stateDir("", root)) == filepath.Base(p.State)
}

// Log returns the path of the project's log.
func (p Project) Log() string { return filepath.Join(p.State, "log.bin") }

// Page returns the file that hookcap view writes when it is given no other. It holds captured text, as the log does.
func (p Project) Page() string { return filepath.Join(p.State, "view.html") }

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
	p.Main, p.start = MainCheckout(p.Root), dir
	// Agents read the main checkout's settings in its worktrees, so they all have one log.
	// A worktree that has a folder of its own keeps it, unless its calls now go to the other.
	if p.State = stateDir(own, p.Main); !files.Exists(p.Marker()) && files.Exists(stateDir(own, p.Root)) {
		p.State = stateDir(own, p.Root)
	}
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
		// The worktrees of a bare repository or a submodule have no main checkout beside them.
		if main, err := filepath.EvalSymlinks(filepath.Dir(worktrees)); err == nil && filepath.Base(main) == ".git" {
			return filepath.Dir(main)
		}
	}
	return root
}

// Checkouts returns Dir, then the top of its repository, then the main checkout, each once.
func (p Project) Checkouts() []string {
	if !p.InRepository() {
		return []string{p.Dir}
	}
	return slices.Compact([]string{p.Dir, p.Root, cmp.Or(p.Main, p.Root)})
}
