package proc

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// maxBatchLine is the longest command line that cmd.exe takes.
const maxBatchLine = 8191

// Launch is like [Become], but starts what a person could start by that name, a batch file included.
func Launch(args, env []string) (Exit, error) {
	program, err := exec.LookPath(args[0])
	if err != nil {
		return Exit{}, err
	}
	spec, err := command(program, args[1:])
	if err != nil {
		return Exit{}, err
	}
	spec.Env = env
	return spec.become()
}

// command keeps arguments away from cmd.exe where it can: npm installs an agent as
// a batch file, which only starts a script.
func command(program string, args []string) (Spec, error) {
	if !isBatch(program) {
		return Spec{Args: append([]string{program}, args...)}, nil
	}
	if direct := npmTarget(program); direct != nil {
		return Spec{Args: append(direct, args...)}, nil
	}
	line, unsafe := `"`+program+`"`, "%\r\n"
	if strings.Contains(strings.Join(args, ""), `"`) {
		unsafe += "&|<>^" // to cmd.exe even an escaped quote ends the quoting
	}
	for _, arg := range args {
		if strings.ContainsAny(arg, unsafe) {
			return Spec{}, fmt.Errorf("%s is a batch file, which would alter the argument %q; give the path of the agent's .exe", program, arg)
		}
		line += " " + batchQuote(arg)
	}
	if len(line) > maxBatchLine {
		return Spec{}, fmt.Errorf("%s is a batch file, and its arguments are too long for one; give the path of the agent's .exe", program)
	}
	return Spec{Args: []string{cmp.Or(os.Getenv("ComSpec"), "cmd.exe")}, line: `cmd.exe /d /v:off /s /c "` + line + `"`}, nil
}

func isBatch(program string) bool {
	ext := strings.ToLower(filepath.Ext(program))
	return ext == ".cmd" || ext == ".bat"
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
