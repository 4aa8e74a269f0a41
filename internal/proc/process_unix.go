//go:build !windows

package proc

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"hookcap/internal/proc/early"
)

// A Process is a running child.
type Process struct {
	pid    int
	group  bool
	reaped atomic.Bool
}

// resolve leaves a path alone: the child enters its folder before it looks.
func resolve(_, path string) (string, error) { return path, nil }

func lookUp(path string) (string, error) { return exec.LookPath(path) }

// Start starts a process. It avoids os.StartProcess, which first forks a throwaway
// child to find out what the kernel supports.
func Start(s Spec) (*Process, error) {
	path, err := s.Program()
	if err != nil {
		return nil, err
	}
	sys := &syscall.SysProcAttr{Setpgid: s.Bond == Grouped, Setsid: s.Bond == Detached}
	if s.Bond != Detached {
		dieWithParent(sys)
	}
	pid, err := syscall.ForkExec(path, s.Args, &syscall.ProcAttr{
		Dir: s.Dir, Env: s.Env, Sys: sys,
		Files: []uintptr{s.Files[0].Fd(), s.Files[1].Fd(), s.Files[2].Fd()},
	})
	if err != nil {
		return nil, &fs.PathError{Op: "start", Path: path, Err: err}
	}
	return &Process{pid: pid, group: s.Bond == Grouped}, nil
}

// Wait waits for the process to end. Call it once.
func (p *Process) Wait() Exit {
	var status syscall.WaitStatus
	for {
		if _, err := syscall.Wait4(p.pid, &status, 0, nil); !errors.Is(err, syscall.EINTR) {
			break
		}
	}
	if p.reaped.Store(true); status.Signaled() {
		return killedBy(status.Signal())
	}
	return Exit{Code: status.ExitStatus()}
}

func killedBy(sig syscall.Signal) Exit { return Exit{Code: 128 + int(sig), Signal: signalName(sig)} }

// Terminate asks the process to end.
func (p *Process) Terminate() { p.signal(syscall.SIGTERM) }

// Kill ends the process.
func (p *Process) Kill() { p.signal(syscall.SIGKILL) }

func (p *Process) signal(sig syscall.Signal) {
	// It may have ended already, which is all that an error could say.
	if p.group {
		_ = syscall.Kill(-p.pid, sig)
	} else if !p.reaped.Load() {
		_ = syscall.Kill(p.pid, sig)
	}
}

func signalName(sig syscall.Signal) string {
	if name := unix.SignalName(sig); name != "" {
		return name
	}
	return "SIG" + strconv.Itoa(int(sig))
}

// Become replaces this process with another, on the same streams. It returns only if that fails,
// or if a signal has come that would have ended the other at once.
func Become(args, env []string) (Exit, error) {
	if sig, came := early.Release().(syscall.Signal); came {
		return killedBy(sig), nil
	}
	path, err := Spec{Args: args, Env: env}.Program()
	if err == nil {
		err = &fs.PathError{Op: "start", Path: path, Err: syscall.Exec(path, args, env)}
	}
	return Exit{}, err
}

// Launch is like [Become]. On Windows it starts batch files too.
func Launch(args, env []string) (Exit, error) { return Become(args, env) }

// InRegistry reports whether Windows' registry has a key, for the machine or for the user.
func InRegistry(string) bool { return false }

// Mimic ends this process by the signal that ended another. It returns the status
// to exit with if there was none.
func (e Exit) Mimic() int {
	if e.Signal != "" {
		// Go's handlers would print a traceback and exit 2 for signals such as
		// SIGSEGV. Starting another program is the portable way to be rid of them.
		_ = syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -" + strconv.Itoa(e.Code-128) + " $$; exit " + strconv.Itoa(e.Code)}, nil)
	}
	return e.Code
}

// Alive reports whether a process with this id exists.
func Alive(pid int) bool { return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// CodePages returns Windows' ANSI and console output code pages, or zeros elsewhere.
func CodePages() (ansi, console int) { return 0, 0 }

// TempFile returns an empty file that has no name, and so leaves nothing behind.
func TempFile() (*os.File, error) {
	f, err := os.CreateTemp("", "hookcap-")
	if err != nil {
		return nil, err
	}
	return f, os.Remove(f.Name())
}

// ShortPath returns the name without spaces that Windows may keep for a folder, or else the path.
func ShortPath(path string) string { return path }
