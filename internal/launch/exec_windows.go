package launch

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

// Run runs the agent on this console, and returns its exit status.
func (p *Plan) Run() (status int, err error) {
	cmd, err := p.command()
	if err != nil {
		return 0, err
	}
	cmd.Env = append(cmd.Environ(), p.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// The console sends Ctrl-C to the agent too, and what it means is up to the agent.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return 0, fmt.Errorf("cannot start %s: %w", p.program, err)
	}
	return cmd.ProcessState.ExitCode(), nil
}

// command keeps arguments away from cmd.exe where it can: npm installs an agent as
// a batch file, which only starts a script.
func (p *Plan) command() (*exec.Cmd, error) {
	if ext := strings.ToLower(filepath.Ext(p.program)); ext != ".cmd" && ext != ".bat" {
		return exec.Command(p.program, p.args...), nil
	}
	if direct := npmTarget(p.program); direct != nil {
		return exec.Command(direct[0], append(direct[1:], p.args...)...), nil
	}
	line, unsafe := `"`+p.program+`"`, "%\r\n"
	if strings.Contains(strings.Join(p.args, ""), `"`) {
		unsafe += "&|<>^" // to cmd.exe even an escaped quote ends the quoting
	}
	for _, arg := range p.args {
		if strings.ContainsAny(arg, unsafe) {
			return nil, fmt.Errorf("%s is a batch file, which would alter the argument %q; give the path of the agent's .exe", p.program, arg)
		}
		line += " " + batchQuote(arg)
	}
	if len(line) > maxBatchLine {
		return nil, fmt.Errorf("%s is a batch file, and its arguments are too long for one; give the path of the agent's .exe", p.program)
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
