package agenttest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"hookcap/internal/testkit/sandbox"
)

// A client is started as a copy of the test binary in a new network namespace.
// The copy listens there, hands the socket to the test, and becomes the client.
const (
	entryName = "agenttest-enter"
	handoffFD = 3
)

func init() {
	if os.Args[0] == entryName {
		panic(enter(os.Args[1:]))
	}
}

// enter returns only on failure.
func enter(argv []string) error {
	if interfaces, err := net.Interfaces(); err != nil || hasLinkUp(interfaces) {
		return errors.Join(errors.New("not in a new network namespace"), err)
	}
	if err := raiseLoopback(); err != nil {
		return fmt.Errorf("raising loopback: %w", err)
	}
	listener, err := net.Listen("tcp", modelAddress)
	if err != nil {
		return err
	}
	socket, err := listener.(*net.TCPListener).File()
	if err != nil {
		return err
	}
	if err := unix.Sendmsg(handoffFD, []byte{0}, unix.UnixRights(int(socket.Fd())), nil, 0); err != nil {
		return err
	}
	if err := errors.Join(socket.Close(), unix.Close(handoffFD), unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)); err != nil {
		return err
	}
	return syscall.Exec(argv[0], argv, os.Environ())
}

func hasLinkUp(interfaces []net.Interface) bool {
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return true
		}
	}
	return false
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}

// startIsolated starts cmd with only a loopback network, and returns the listener at modelAddress there.
func startIsolated(t testing.TB, cmd *exec.Cmd) net.Listener {
	t.Helper()
	return startIsolatedAs(t, cmd, os.Geteuid(), os.Getegid())
}

// startIsolatedAs is startIsolated, with the ids that a user other than root has inside.
func startIsolatedAs(t testing.TB, cmd *exec.Cmd, insideUID, insideGID int) net.Listener {
	t.Helper()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Close(pair[0]) }()
	cmd.ExtraFiles = []*os.File{os.NewFile(uintptr(pair[1]), "handoff")}
	cmd.Path, cmd.Args = "/proc/self/exe", append([]string{entryName, cmd.Path}, cmd.Args[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Cloneflags: unix.CLONE_NEWNET}
	if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: insideUID, HostID: uid, Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: insideGID, HostID: gid, Size: 1}}
		cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err = cmd.Start()
	_ = cmd.ExtraFiles[0].Close()
	if cmd.Err != nil {
		t.Fatal(err)
	}
	var listener net.Listener
	if err == nil {
		if listener, err = receiveListener(pair[0]); err != nil {
			err = errors.Join(err, cmd.Wait())
		}
	}
	if err != nil {
		sandbox.Skip(t, "this test needs a network namespace of its own: "+err.Error())
	}
	return listener
}

func receiveListener(fd int) (net.Listener, error) {
	control := make([]byte, unix.CmsgSpace(4))
	_, n, _, _, err := unix.Recvmsg(fd, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:n])
	if err != nil || len(messages) == 0 {
		return nil, errors.Join(errors.New("loopback could not be set up"), err)
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	socket := os.NewFile(uintptr(fds[0]), "model")
	defer func() { _ = socket.Close() }()
	return net.FileListener(socket)
}

// killGroup kills the process group that tmux started for a client.
func killGroup(leader string) {
	if pid, err := strconv.Atoi(leader); err == nil && pid > 1 {
		_ = syscall.Kill(-pid, syscall.SIGKILL)
	}
}
