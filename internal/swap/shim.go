package swap

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// shimName ends the path of every shim, and is how one is known in settings.
const shimName = "hookcap-shim"

// chainsLabel starts the comment in which a shim names the prefix that it chains.
const chainsLabel = "# Earlier prefix: "

// launchShim returns a prefix that captures the hooks of one launch into the project's
// log, whether capture is on or off. It chains s.Earlier, the prefix that the launch would
// have had, which may be "" or another shim. There is nothing to remove afterwards.
func (p *prefixRoute) launchShim(c *settings.Config, s agent.Shim) (path string, err error) {
	if s.Binary, err = lastingBinary(); err != nil {
		return "", err
	}
	s.Log, s.Earlier = c.Project.Log(), behindShim(s.Earlier)
	// Launches that differ must not share a file.
	script := p.script(s, c)
	return p.install(s, c, "run-"+shortHash(script), script)
}

// installScript writes a script that captures the hooks of one launch. Launches that differ do not share a folder.
func installScript(project home.Project, name, launch string, script func(agent.Shim) string) (path, obstacle string) {
	binary, err := lastingBinary()
	if err != nil {
		return "", err.Error()
	}
	text := script(agent.Shim{Binary: binary, Log: project.Log(), Launch: launch})
	path = filepath.Join(project.State, "shim", "run-"+shortHash(text), name)
	if files.WriteOwn(path, []byte(text), 0o700) != nil || !files.Runnable(path) || strings.ContainsRune(path, filepath.ListSeparator) {
		return "", "hookcap cannot start a script from " + project.State + "; set HOOKCAP_HOME to another folder"
	}
	return path, ""
}

func isShim(prefix string) bool { return strings.HasSuffix(prefix, "/"+shimName) }

// behindShim returns prefix, or what it chains if it is a shim. hookcap is often
// run from the agent's own shell, and a shim must never chain a shim.
func behindShim(prefix string) string {
	if !isShim(prefix) {
		return prefix
	}
	script, _ := os.ReadFile(prefix) // a shim that is gone chains nothing
	_, rest, _ := strings.Cut(string(script), "\n"+chainsLabel)
	quoted, _, _ := strings.Cut(rest, "\n")
	earlier, _ := strconv.Unquote(quoted)
	return earlier
}

// install writes the shim's script in a folder called name, and returns its path.
func (p *prefixRoute) install(s agent.Shim, c *settings.Config, name, script string) (string, error) {
	folders, closed := p.shimFolders(c)
	for _, folder := range folders {
		if s.Earlier != "" { // what a running agent chains must not change under it
			folder = filepath.Join(folder, "chain-"+shortHash(s.Earlier))
		}
		path := filepath.Join(folder, "shim", name, shimName)
		err := files.WriteOwn(path, []byte(script), 0o700)
		if err == nil && runtime.GOOS == "windows" {
			err = installStandIn(s.Binary, path+exeSuffix())
		}
		if err != nil || files.Runnable(path) {
			return filepath.ToSlash(path), err
		}
	}
	return "", cmp.Or(closed, noShim("programs may not run from it"))
}

func noShim(why string) error {
	return phrase.Obstacle{Cause: "hookcap's folder cannot hold a shell prefix, because " + why, Remedy: "set HOOKCAP_HOME to another folder"}
}

// shimFolders returns the places for a project's shims, best first, or else why there is none.
func (p *prefixRoute) shimFolders(c *settings.Config) (usable []string, closed error) {
	folders := []string{c.Project.State}
	if user, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(user, ".local", "state", "hookcap", "shims", filepath.Base(c.Project.State)))
	}
	for _, folder := range folders {
		if why := p.RefusesPrefix(c, filepath.Join(folder, "shim", string(madeKey), shimName)); why != "" {
			closed = cmp.Or(closed, noShim(why))
		} else {
			usable = append(usable, folder)
		}
	}
	if usable != nil {
		return usable, nil
	}
	return nil, closed
}

// logOf returns the log that a shim records in, which its place tells.
func logOf(shim string) string {
	all, _ := home.All() // without a folder of its own, hookcap has failed before this
	for _, project := range all {
		if strings.Contains(shim, "/"+filepath.Base(project.State)+"/") {
			return project.Log()
		}
	}
	return ""
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// script is run by sh, which starts fastest, unless that would cost the shell tool or an MCP server a part of its
// environment: dash drops exported functions and other variables with odd names. Under -p, bash passes them
// on and reads no start-up file. It has changes of its own, to SHELLOPTS and PS1, so it is not the default.
func (p *prefixRoute) script(s agent.Shim, c *settings.Config) string {
	s.Label = chainsLabel + strconv.Quote(s.Earlier)
	odd := s.OddNames || slices.ContainsFunc(append(os.Environ(), c.Environ()...), oddName.In) || slices.ContainsFunc(p.ServerFiles(c), setsOddName)
	if odd && files.Runnable("/bin/bash") {
		return "#!/bin/bash -p\n" + p.ShimScript(s)
	}
	return "#!/bin/sh\n" + p.ShimScript(s)
}

const oddName lazy.Pattern = `^[^=]*[%.:-]`

func setsOddName(path string) bool {
	const inEnv lazy.Pattern = `"env"\s*:\s*\{(?:\s*"(?:\\.|[^"\\])*"\s*:\s*(?:"(?:\\.|[^"\\])*"|[^,}"]*)\s*,)*\s*"\w*[^"\w]`
	text, _ := files.Read(path) // what cannot be read sets nothing
	return inEnv.Regexp().Match(text)
}
