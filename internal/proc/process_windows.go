package proc

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"hookcap/internal/files"

	"golang.org/x/sys/windows"
)

// A Process is a running child.
type Process struct {
	process *os.Process
	job     windows.Handle // 0 if there is none
}

func resolve(dir, path string) (string, error) {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(dir, path))
	}
	return lookUp(path)
}

// lookUp finds a program's extension as an agent does. Without a shell it starts no batch
// file, so neither does hookcap, which would hide that fault.
func lookUp(path string) (string, error) {
	if isBatch(path) {
		return "", &exec.Error{Name: path, Err: errors.New("a batch file needs a shell; put cmd /c before it")}
	}
	for _, name := range []string{path, path + ".com", path + ".exe"} {
		if filepath.Ext(name) != "" && files.IsFile(name) {
			return name, nil
		}
	}
	return "", &exec.Error{Name: path, Err: exec.ErrNotFound}
}

// commandLine quotes as the agents do. Go leaves an argument bare unless it has a space, and
// Git Bash takes an escaped quote for one only inside quotes.
func commandLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = syscall.EscapeArg(arg); strings.Contains(arg, `"`) {
			words[i] = `"` + strings.TrimPrefix(syscall.EscapeArg(" "+arg), `" `)
		}
	}
	return strings.Join(words, " ")
}

// Start starts a process.
func Start(s Spec) (*Process, error) {
	path, err := s.Program()
	if err != nil {
		return nil, err
	}
	sys := &syscall.SysProcAttr{CmdLine: cmp.Or(s.line, commandLine(s.Args))}
	if s.Bond == Detached {
		// A hidden console is one more process, which under Wine keeps the streams open.
		sys.CreationFlags = windows.DETACHED_PROCESS
	} else if _, console := CodePages(); console == 0 {
		sys.CreationFlags = windows.CREATE_NO_WINDOW // or a console would flash up
	}
	process, err := os.StartProcess(path, s.Args, &os.ProcAttr{Dir: s.Dir, Env: s.Env, Files: s.Files[:], Sys: sys})
	if err != nil {
		return nil, err
	}
	p := &Process{process: process}
	switch s.Bond {
	case Tied:
		// The job closes when we die. Its only member is the child, as the
		// child's own children break away.
		p.enterJob(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK)
	case Grouped:
		p.enterJob(windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK)
	case Detached:
	}
	return p, nil
}

// enterJob does its best: without a job the process still runs as it should.
func (p *Process) enterJob(limits uint32) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return
	}
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = limits
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	if err == nil {
		_ = p.process.WithHandle(func(handle uintptr) { err = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return
	}
	p.job = job
}

// Wait waits for the process to end. Call it once.
func (p *Process) Wait() Exit {
	state, err := p.process.Wait()
	if err != nil {
		return Exit{Code: 125}
	}
	return Exit{Code: state.ExitCode()}
}

// Terminate ends the process: Windows has no way to ask.
func (p *Process) Terminate() { p.Kill() }

// Kill ends the process.
func (p *Process) Kill() {
	if p.job == 0 || windows.TerminateJobObject(p.job, 1) != nil {
		_ = p.process.Kill() // it may have ended already
	}
}

// Become runs another process on the same streams, in place of this one.
func Become(args, env []string) (Exit, error) { return Spec{Args: args, Env: env}.become() }

func (s Spec) become() (Exit, error) {
	CatchSignals() // the console sends Ctrl-C to the other too, and what it means is up to that one
	s.Files = [3]*os.File{os.Stdin, os.Stdout, os.Stderr}
	p, err := Start(s)
	if err != nil {
		return Exit{}, err
	}
	return p.Wait(), nil
}

// Mimic returns the status to exit with, all 32 bits of it.
func (e Exit) Mimic() int { return e.Code }

// Alive reports whether a process with this id is running.
func Alive(pid int) bool {
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	event, _ := windows.WaitForSingleObject(handle, 0)
	return event != windows.WAIT_OBJECT_0
}

// CodePages returns Windows' ANSI and console output code pages. The second is 0 without a console.
func CodePages() (ansi, console int) {
	output, _ := windows.GetConsoleOutputCP()
	return int(windows.GetACP()), int(output)
}

// InRegistry reports whether Windows' registry has a key, for the machine or for the user.
func InRegistry(path string) bool {
	name, _ := windows.UTF16PtrFromString(path)
	return slices.ContainsFunc([]windows.Handle{windows.HKEY_LOCAL_MACHINE, windows.HKEY_CURRENT_USER}, func(root windows.Handle) bool {
		var key windows.Handle
		return windows.RegOpenKeyEx(root, name, 0, windows.KEY_READ, &key) == nil && windows.RegCloseKey(key) == nil
	})
}

// Self returns a path that starts this program.
func Self() (string, error) { return os.Executable() }

// TempFile returns an empty file that leaves nothing behind.
func TempFile() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "hookcap-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}

// Signals keeps Ctrl-C from ending this process before its child.
type Signals struct{ incoming chan os.Signal }

// CatchSignals starts to collect signals. Call it before starting the child.
func CatchSignals() *Signals {
	s := &Signals{make(chan os.Signal, 16)}
	signal.Notify(s.incoming, os.Interrupt)
	return s
}

// PassTo reports each signal, which the console has given the child too. It does not return.
func (s *Signals) PassTo(_ *Process, report func(name string)) {
	for range s.incoming {
		report("SIGINT")
	}
}

// Stop has nothing to undo on Windows, and knows of no signal that PassTo has not reported.
func (*Signals) Stop(Exit) (signal string) { return "" }

// ShortPath returns the name without spaces that Windows may keep for a folder, or else the path.
func ShortPath(path string) string {
	long, _ := windows.UTF16PtrFromString(path)
	short := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetShortPathName(long, &short[0], uint32(len(short))); err != nil {
		return path
	}
	return windows.UTF16ToString(short)
}
