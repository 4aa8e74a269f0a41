package swap

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/shell"
)

// shimName ends the path of every shim, and is how one is known in settings.
const shimName = "hookcap-shim"

// chainsLabel starts the comment in which a shim names the prefix that it chains.
const chainsLabel = "# Earlier prefix: "

// errNoShimFolder means that the host could start a shim from none of hookcap's folders.
var errNoShimFolder = errors.New(`hookcap's folder cannot hold a shell prefix, because its path has " -" in it or programs may not run from it; set HOOKCAP_HOME to another folder`)

// A shim is the script that the host starts every shell command through.
type shim struct {
	binary  string // hookcap
	log     string
	earlier string // the prefix to chain, or ""
	marker  string // hooks are captured only while this file exists; "" means always
}

// LaunchShim returns a value for Claude Code's prefix variable that captures the
// shell-form hooks of one launch into the project's log, whether capture is on or
// off. It chains earlier, the prefix that the launch would have had, which may be
// "" or another shim. There is nothing to remove afterwards.
func LaunchShim(project home.Project, earlier string) (string, error) {
	binary, err := lastingBinary()
	if err != nil {
		return "", err
	}
	s := shim{binary: binary, log: project.Log(), earlier: behindShim(earlier)}
	// Launches that differ must not share a file.
	return s.install(project, "run-"+shortHash(s.script()))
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
func (s shim) install(project home.Project, name string) (string, error) {
	for _, folder := range shimFolders(project) {
		if s.earlier != "" { // what a running agent chains must not change under it
			folder = filepath.Join(folder, "chain-"+shortHash(s.earlier))
		}
		path := filepath.Join(folder, "shim", name, shimName)
		if err := writeOwn(path, []byte(s.script()), 0o700); err != nil {
			return "", err
		}
		if runnable(path) {
			return path, nil
		}
	}
	return "", errNoShimFolder
}

// shimFolders returns the places for a project's shims, best first. The host takes
// whatever follows " -" in a prefix for arguments.
func shimFolders(project home.Project) []string {
	folders := []string{project.State}
	if user, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(user, ".local", "state", "hookcap", "shims", filepath.Base(project.State)))
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return strings.Contains(folder, " -") })
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// runnable reports whether path is a program that this user may start.
func runnable(path string) bool {
	info, statErr := os.Stat(path)
	_, execErr := exec.LookPath(path)
	return statErr == nil && execErr == nil && info.Size() > 0
}

// script sets no variable but the prefix, because any name could be an exported one.
func (s shim) script() string {
	restore := "unset " + host.Claude.PrefixVar
	tool, plain := `exec "${SHELL:-/bin/sh}" -c "$1"`, `exec /bin/sh -c "$1"`
	wrap := "wrap --hooks-only --log " + shell.Quote(s.log)
	if s.earlier != "" {
		restore = host.Claude.PrefixVar + "=" + shell.Quote(s.earlier)
		plain = "eval " + shell.Quote("exec "+shell.Prefixed(s.earlier, "")+`"$1"`)
		tool = plain
		wrap += " --prefix " + shell.Quote(s.earlier)
	}
	binary := shell.Quote(s.binary)
	ready := fmt.Sprintf("[ -f %[1]s ] && [ -s %[1]s ] && [ -x %[1]s ]", binary)
	if s.marker != "" {
		ready = "[ -e " + shell.Quote(s.marker) + " ] && " + ready
	}
	return "#!" + interpreter() + `
# Written by hookcap. Claude Code starts its shell commands through this file, and
# they all fail without it: run "hookcap off" in the project before you delete it.
` + chainsLabel + strconv.Quote(s.earlier) + `
` + restore + `

# A call of the Bash tool. Either sign is enough, in case a release changes one.
case $1 in *'pwd -P >| '*-cwd | *'pwd -P >| '*"-cwd'") ` + tool + ` ;; esac
case ${AI_AGENT-} in claude-code_*_agent) ` + tool + ` ;; esac

if ` + ready + `; then
	# These are meant for the hook. They could make hookcap print, or exit 2 before it starts.
	set -- "$1" ${GOMEMLIMIT+"--setenv=GOMEMLIMIT=$GOMEMLIMIT"} ${GODEBUG+"--setenv=GODEBUG=$GODEBUG"}
	unset GOMEMLIMIT GODEBUG
	exec ` + binary + " " + wrap + ` -c "$@"
fi
` + plain + "\n"
}

// interpreter returns sh, which starts fastest, unless that would cost the Bash
// tool part of its environment: dash drops exported functions and other variables
// with odd names. Under -p, bash passes them on and reads no start-up file.
func interpreter() string {
	odd := slices.ContainsFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.ContainsAny(name, "%.-:")
	})
	if odd && runnable("/bin/bash") {
		return "/bin/bash -p"
	}
	return "/bin/sh"
}
