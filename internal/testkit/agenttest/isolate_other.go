//go:build !linux

package agenttest

import (
	"net"
	"os/exec"
	"testing"
)

func startIsolated(t testing.TB, cmd *exec.Cmd) net.Listener {
	t.Helper()
	return startIsolatedAs(t, cmd, 0, 0)
}

func startIsolatedAs(t testing.TB, _ *exec.Cmd, _, _ int) net.Listener {
	t.Helper()
	needLinux(t)
	return nil
}

func killGroup(string) {}
