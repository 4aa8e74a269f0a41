package start

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

// maxBatchLine is the longest command line that cmd.exe takes.
const maxBatchLine = 8191

// Program runs a program on this console with more variables, and returns its exit status.
func Program(program string, args, env []string) (status int, err error) {
	cmd, err := command(program, args)
	if err != nil {
		return 0, err
	}
	cmd.Env = append(cmd.Environ(), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// The console sends Ctrl-C to the agent too, and what it means is up to the agent.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return 0, fmt.Errorf("cannot start %s: %w", program, err)
	}
	return cmd.ProcessState.ExitCode(), nil
}

// command keeps arguments away from cmd.exe where it can: npm installs an agent as
// a batch file, which only starts a script.
func command(program string, args []string) (*exec.Cmd, error) {
	if ext := strings.ToLower(filepath.Ext(program)); ext != ".cmd" && ext != ".bat" {
		return exec.Command(program, args...), nil
	}
	if direct := npmTarget(program); direct != nil {
		return exec.Command(direct[0], append(direct[1:], args...)...), nil
	}
	line, unsafe := `"`+program+`"`, "%\r\n"
	if strings.Contains(strings.Join(args, ""), `"`) {
		unsafe += "&|<>^" // to cmd.exe even an escaped quote ends the quoting
	}
	for _, arg := range args {
		if strings.ContainsAny(arg, unsafe) {
			return nil, fmt.Errorf("%s is a batch file, which would alter the argument %q; give the path of the agent's .exe", program, arg)
		}
		line += " " + batchQuote(arg)
	}
	if len(line) > maxBatchLine {
		return nil, fmt.Errorf("%s is a batch file, and its arguments are too long for one; give the path of the agent's .exe", program)
	}
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /v:off /s /c "` + line + `"`}
	return cmd, nil
}

// npmTarget returns the command that a batch file of npm's runs, or nil.
func npmTarget(batch string) []string {
	content, _ := os.ReadFile(batch) // starting it will report what is wrong
	_, rest, _ := strings.Cut(string(content), `"%dp0%\node_modules\`)
	below, _, ok := strings.Cut(rest, `"`)
	if !ok {
		return nil
	}
	target := filepath.Join(filepath.Dir(batch), "node_modules", below)
	if strings.EqualFold(filepath.Ext(target), ".exe") {
		return []string{target}
	}
	if node, err := exec.LookPath(filepath.Join(filepath.Dir(batch), "node.exe")); err == nil {
		return []string{node, target}
	}
	return []string{"node.exe", target}
}

// batchQuote quotes every argument, so that cmd.exe takes what is in it for text.
func batchQuote(arg string) string {
	parts := strings.Split(arg, `"`)
	for i, part := range parts {
		parts[i] += part[len(strings.TrimRight(part, `\`)):] // backslashes before a quote are doubled
	}
	return `"` + strings.Join(parts, `\"`) + `"`
}
