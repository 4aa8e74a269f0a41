package agenttest

import (
	"bufio"
	"context"
	_ "embed"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hookcap/internal/testkit/sandbox"
)

//go:embed wine.sh
var wineScript string

// A wine is one running Wine. Its programs share its namespaces for mounts, processes
// and the network, so they see each other's locks and processes as on Windows.
type wine struct {
	bed, prefix string
	enter       []string // the command that joins the namespaces
	model       *os.File // the socket that listens at modelAddress there
}

func (w *wine) onC(path ...string) string {
	return filepath.Join(w.prefix, "drive_c", filepath.Join(path...))
}

// path returns the Windows name of an absolute path.
func (w *wine) path(name string) string {
	drive := "Z:"
	if rest, ok := strings.CutPrefix(name, w.onC()); ok {
		drive, name = "C:", rest
	}
	return drive + strings.ReplaceAll(name, "/", `\`)
}

// variables returns what Wine itself needs in the environment.
func (w *wine) variables(user, locale string) []string {
	return []string{
		"WINEPREFIX=" + w.prefix, "HOME=" + w.prefix, "XDG_RUNTIME_DIR=" + w.prefix, "USER=" + user, "PATH=/usr/bin:/bin",
		"LOCPATH=" + filepath.Join(w.bed, "locales"), "LANG=" + locale + ".UTF-8",
		"WINELOADER=/usr/lib/wine/wine64", "WINEDEBUG=-all",
		// Without a debugger, a program that crashes ends instead of waiting for one.
		"WINEDLLOVERRIDES=mshtml=;winedbg.exe=;winemenubuilder.exe=",
	}
}

// start boots Wine, with the given folders of the bed in C:\Program Files, until the test ends.
func (w *wine) start(t testing.TB, box *sandbox.Box, programs []string) {
	t.Helper()
	nsenter, log := sandbox.Need(t, "nsenter"), outputFile(t)
	ctx, kill := context.WithCancel(context.WithoutCancel(t.Context()))
	t.Cleanup(kill)
	cmd := exec.CommandContext(ctx, sandbox.Need(t, "unshare"), slices.Concat(
		[]string{"--mount-proc", "--pid", "--fork", "--kill-child", "sh", "-c", wineScript, "wine.sh", w.bed}, programs)...)
	cmd.Env, cmd.Stderr = box.Env, log
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)

	listener := startIsolatedAs(t, cmd, 0, 0)
	defer func() { _ = listener.Close() }()
	t.Cleanup(func() {
		defer time.AfterFunc(time.Minute, kill).Stop()
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	w.model, err = listener.(*net.TCPListener).File()
	must(t, err)
	t.Cleanup(func() { _ = w.model.Close() })

	defer time.AfterFunc(defaultLimit, kill).Stop()
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatalf("starting Wine: %v\n%s", err, box.Read(log.Name()))
	}
	ns := fmt.Sprintf("/proc/%d/ns/", cmd.Process.Pid)
	w.enter = []string{nsenter, "--mount=" + ns + "mnt", "--net=" + ns + "net", "--pid=" + ns + "pid_for_children"}
	if os.Geteuid() != 0 {
		w.enter = append(w.enter, "--user="+ns+"user", "--preserve-credentials")
	}
}

// command prepares argv to run under Wine or, if w is nil, as it is.
func (w *wine) command(ctx context.Context, argv []string) *exec.Cmd {
	if w == nil {
		return exec.CommandContext(ctx, argv[0], argv[1:]...)
	}
	// Joining the mounts loses the working folder, so env goes back to it.
	const script = `dir=$PWD; unset PWD OLDPWD; exec %s env -C "$dir" "$WINELOADER" 'C:\Program Files\Bed\console.exe' "$@"`
	return exec.CommandContext(ctx, "/bin/sh", slices.Concat([]string{"-c", fmt.Sprintf(script, strings.Join(w.enter, " ")), "wine"}, argv)...)
}

// startClient starts what command prepared, and returns the listener at modelAddress on its network.
func (w *wine) startClient(t testing.TB, cmd *exec.Cmd) net.Listener {
	t.Helper()
	if w == nil {
		return startIsolated(t, cmd)
	}
	listener, err := net.FileListener(w.model)
	must(t, err)
	must(t, cmd.Start())
	return listener
}
