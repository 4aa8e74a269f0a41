package settings

import (
	"os"
	"path/filepath"

	"hookcap/internal/home"
	"hookcap/internal/host"
)

// A Launch holds the arguments of an agent that change what it reads.
type Launch struct {
	// Flags is the settings given on the command line, with Scope Flag.
	Flags *File
	// Without lists the scopes, of User, Project and Local, that are not loaded.
	Without []Scope
	// Plugins lists the folders of plugins for this launch alone.
	Plugins []string
	// Profile names a second file of user settings.
	Profile string
	// BypassTrust runs enabled hooks whether or not they are trusted.
	BypassTrust bool
}

// A dialect is the way that one host finds and reads its files.
type dialect interface {
	// interpret fills in a File from its Raw bytes.
	interpret(f *File)
	// loadMain adds the few files that are at fixed places, and loadRest those that take a search.
	loadMain(l *loader)
	loadRest(l *loader)
	// resolve decides which hooks are live.
	resolve(l *loader)
}

func dialectOf(h *host.Host) dialect {
	if h.Dialect == host.Strict {
		return codex{}
	}
	return claude{}
}

// Load reads all that a host reads when it is started in p.Dir.
func Load(h *host.Host, p home.Project) *Config { return LoadFor(h, p, Launch{}) }

// LoadFor is Load for a host that is started with arguments.
func LoadFor(h *host.Host, p home.Project, launch Launch) *Config {
	l := &loader{Config: &Config{Host: h, Project: p}, Launch: launch}
	d := dialectOf(h)
	d.loadMain(l)
	d.loadRest(l)
	d.resolve(l)
	return l.Config
}

type loader struct {
	*Config
	Launch
	seen map[string]bool
}

// read adds a file and returns it, unless it is absent or already there.
func (l *loader) read(scope Scope, path ...string) *File {
	name := filepath.Join(path...)
	if !l.first(name) {
		return nil
	}
	return l.add(Read(l.Host, name, scope))
}

// first reports whether a path comes up for the first time.
func (l *loader) first(path string) bool {
	if l.seen[path] {
		return false
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[path] = true
	return true
}

func (l *loader) add(f *File) *File {
	if f != nil {
		l.Files, l.Hooks = append(l.Files, f), append(l.Hooks, f.Hooks...)
	}
	return f
}

// turnOff gives a reason to a hook that has none yet.
func (h *Hook) turnOff(reason Off, by *Switch) {
	if h.Live() {
		h.Off, h.DisabledBy = reason, by
	}
}

// userDir returns the folder that a variable names, or else one in the user's
// home; "" if there is neither.
func userDir(variable, name string) string {
	if dir := os.Getenv(variable); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	dir, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}

// managedDir returns the folder of the administrator's settings.
func managedDir(system string) string {
	if dir := os.Getenv("HOOKCAP_MANAGED_DIR"); dir != "" {
		return dir
	}
	return system
}

// downTo lists root, dir and the folders between them, from the top.
func downTo(root, dir string) []string {
	if dir == root || dir == filepath.Dir(dir) {
		return []string{dir}
	}
	return append(downTo(root, filepath.Dir(dir)), dir)
}
