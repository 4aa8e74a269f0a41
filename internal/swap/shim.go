package swap

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/home"
)

// shimName ends the path of every shim, and is how one is known in settings.
const shimName = "hookcap-shim"

// chainsLabel starts the comment in which a shim names the prefix that it chains.
const chainsLabel = "# Earlier prefix: "

// errNoShimFolder means that the agent could start a shim from none of hookcap's folders.
var errNoShimFolder = errors.New(`hookcap's folder cannot hold a shell prefix, because its path has " -" in it or programs may not run from it; set HOOKCAP_HOME to another folder`)

// launchShim returns a prefix that captures the hooks of one launch into the project's
// log, whether capture is on or off. It chains earlier, the prefix that the launch would
// have had, which may be "" or another shim. There is nothing to remove afterwards.
func (p *prefixRoute) launchShim(project home.Project, earlier string) (string, error) {
	binary, err := lastingBinary()
	if err != nil {
		return "", err
	}
	s := agent.Shim{Binary: binary, Log: project.Log(), Earlier: behindShim(earlier)}
	// Launches that differ must not share a file.
	return p.install(s, project, "run-"+shortHash(p.script(s)))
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

// install writes the shim in a folder called name, and returns its path.
func (p *prefixRoute) install(s agent.Shim, project home.Project, name string) (string, error) {
	for _, folder := range p.shimFolders(project) {
		if s.Earlier != "" { // what a running agent chains must not change under it
			folder = filepath.Join(folder, "chain-"+shortHash(s.Earlier))
		}
		path := filepath.Join(folder, "shim", name, shimName)
		if err := files.WriteOwn(path, []byte(p.script(s)), 0o700); err != nil {
			return "", err
		}
		if files.Runnable(path) {
			return path, nil
		}
	}
	return "", errNoShimFolder
}

// shimFolders returns the places for a project's shims, best first.
func (p *prefixRoute) shimFolders(project home.Project) []string {
	folders := []string{project.State}
	if user, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(user, ".local", "state", "hookcap", "shims", filepath.Base(project.State)))
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !p.CanBePrefix(folder) })
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

func (p *prefixRoute) script(s agent.Shim) string {
	s.Label = chainsLabel + strconv.Quote(s.Earlier)
	return "#!" + interpreter() + "\n" + p.ShimScript(s)
}

// interpreter returns sh, which starts fastest, unless that would cost the Bash
// tool part of its environment: dash drops exported functions and other variables
// with odd names. Under -p, bash passes them on and reads no start-up file.
func interpreter() string {
	odd := slices.ContainsFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.ContainsAny(name, "%.-:")
	})
	if odd && files.Runnable("/bin/bash") {
		return "/bin/bash -p"
	}
	return "/bin/sh"
}
