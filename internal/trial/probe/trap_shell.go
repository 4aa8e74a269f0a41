package probe

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/shell"
	"hookcap/internal/trial"
)

// pathTrap gives a hook the PATH of an agent that no login shell started.
func pathTrap() Trap {
	return Trap{
		Name: "path", rule: "probe-path",
		legend: "system PATH only", when: "with only the system's PATH, as when the agent is not started from a terminal",
		fix: "name the hook's programs by their full paths, or set PATH in the hook;\n" +
			`make a guard refuse without them, as in: command -v jq >/dev/null || { echo "no jq" >&2; exit 2; }`,
		// Most hooks need a program from elsewhere, and the agent shows that failure. It cannot show a silent one.
		severity: func(c cell) diagnose.Severity { return warningUnless(c.mark != off || c.after.broken()) },
		set: func(s *stage) ([]attempt, error) {
			path := "/usr/bin:/bin:/usr/sbin:/sbin"
			if root := os.Getenv("SystemRoot"); runtime.GOOS == "windows" {
				path = root + `\System32;` + root + ";" + root + `\System32\WindowsPowerShell\v1.0`
			}
			return []attempt{{trapped: s.plain().withEnv("PATH", path)}}, nil
		},
	}
}

// keepStatus makes PowerShell end with its last program's status.
const keepStatus = "; exit $LASTEXITCODE"

// powerShellTrap runs a guard that exits 2 as a host does on Windows if it has no other shell there.
func powerShellTrap() Trap {
	return Trap{
		Name: "pwsh", rule: "probe-powershell", severity: warning,
		legend: "PowerShell as shell", when: "on Windows, where PowerShell turns exit 2 into 1",
		fix: `end the command (or "commandWindows") with "` + keepStatus + `",` + "\n" +
			`or exit 0 and print {"decision":"block","reason":"..."}, which blocks under any shell`,
		void: "the command does not work under this machine's PowerShell at all; try it on Windows",
		set: func(s *stage) ([]attempt, error) {
			command := s.command()
			if s.host.GitBash || !s.base.objects() || shell.IsPowerShell(command.Args[0]) {
				return nil, nil
			}
			program, err := exec.LookPath("pwsh")
			if err != nil {
				if s.base.Result.ExitCode != 2 {
					return nil, nil // there is no status to lose
				}
				return nil, errors.New("PowerShell is not installed; put pwsh on PATH to see whether exit 2 survives on Windows")
			}
			text := cmp.Or(s.onWindows, command.Text, callOperator(command.Args))
			trapped, control := s.plain(), s.plain()
			trapped.Job, control.Job = inPowerShell(trapped.Job, program, text), inPowerShell(control.Job, program, text+keepStatus)
			return []attempt{{trapped, &control}}, nil
		},
	}
}

func inPowerShell(job trial.Job, program, text string) trial.Job {
	job.Target.Command = capture.Command{Text: text, Args: []string{program, "-NoProfile", "-Command", text}}
	return job
}

func callOperator(args []string) string {
	words := []string{"&"}
	for _, arg := range args {
		words = append(words, shell.QuotePowerShell(arg))
	}
	return strings.Join(words, " ")
}
