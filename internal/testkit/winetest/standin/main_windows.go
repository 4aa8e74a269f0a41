// Standin supplies the programs that the Wine bed lacks. Its file name says which it is:
//
//   - console.exe runs its arguments as a terminal would, on a console and with Windows
//     pipes. Without a console, PowerShell does nothing under Wine.
//   - bash.exe is Git for Windows' bin\bash.exe, which sets PATH and HOME and starts usr\bin\bash.exe.
//   - cat.exe and env.exe do the least that Claude Code's shell snapshot needs.
package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

func main() {
	code, err := run()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 127
	}
	os.Exit(code) //nolint:forbidigo // this is a main too
}

func run() (int, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	switch name := filepath.Base(self); name {
	case "console.exe":
		return wait(onConsole(os.Args[1], os.Args[2:]))
	case "bash.exe":
		return wait(bash(filepath.Join(self, `..\..\usr\bin`)))
	case "cat.exe":
		return 0, cat(os.Args[1:])
	case "env.exe":
		_, err := fmt.Fprintln(os.Stdout, strings.Join(os.Environ(), "\n"))
		return 0, err
	default:
		return 0, fmt.Errorf("there is no stand-in for %s", name)
	}
}

func wait(cmd *exec.Cmd) (int, error) {
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

func onConsole(program string, args []string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	// Streams that are not files make exec copy them through pipes.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = struct{ io.Reader }{os.Stdin}, struct{ io.Writer }{os.Stdout}, struct{ io.Writer }{os.Stderr}
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// bash hands on the command line as it came, because bash splits it by rules of its own.
func bash(bin string) *exec.Cmd {
	line := windows.UTF16PtrToString(windows.GetCommandLine())
	_, args, _ := strings.Cut(line, " ")
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		_, args, _ = strings.Cut(quoted, `"`)
	}
	cmd := exec.Command(filepath.Join(bin, "bash.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `"` + cmd.Path + `" ` + strings.TrimLeft(args, " ")}
	cmd.Env = append(os.Environ(), "MSYSTEM=MINGW64", "HOME="+os.Getenv("USERPROFILE"), "PATH="+bin+";"+os.Getenv("PATH"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

func cat(names []string) error {
	if len(names) == 0 {
		_, err := io.Copy(os.Stdout, os.Stdin)
		return err
	}
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if _, err := os.Stdout.Write(content); err != nil {
			return err
		}
	}
	return nil
}
