package probe

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
	"hookcap/internal/trial"
)

// RulePath is the rule of the trap that leaves a hook only the system's PATH.
const RulePath = "probe-path"

// pathTrap gives a hook the PATH of an agent that no login shell started.
func pathTrap() Trap {
	return Trap{
		Name: "path", rule: RulePath,
		Legend: "system PATH only", when: "with only the system's PATH, as when the agent is not started from a terminal",
		fix: "name the hook's programs by their full paths, or set PATH in the hook;\n" +
			`make a guard refuse without them, as in: command -v jq >/dev/null || { echo "no jq" >&2; exit 2; }`,
		// Most hooks need a program from elsewhere, and the agent reports the crash. Only a guard that silently stops blocking gets a warning.
		harmless: func(c Cell) bool { return c.Mark != Off || c.after.Broken },
		set: func(*stage) ([]attempt, error) {
			path := "/usr/bin:/bin:/usr/sbin:/sbin"
			if root := os.Getenv("SystemRoot"); runtime.GOOS == "windows" {
				path = root + `\System32;` + root + ";" + root + `\System32\WindowsPowerShell\v1.0`
			}
			return simply(trial.Variable("PATH", path))
		},
	}
}

// powerShellTrap runs a guard that exits 2 as a host does on Windows if it has no other shell there.
// If the agent's release is not known, it imitates the last release that lost exit 2, and a flip is only a note.
func powerShellTrap() Trap {
	return Trap{
		Name: "pwsh", rule: "probe-powershell",
		Legend: "PowerShell as shell", when: "on Windows, where PowerShell turns exit 2 into 1", cause: (*agent.Facts).Exit2Releases,
		harmless: func(c Cell) bool { return c.before.release() == "" },
		fix: `run the command there (as "commandWindows", where the entry takes it) in this form: ` + shell.KeepStatus("COMMAND") + "\n" +
			`or exit 0 and print {"decision":"block","reason":"..."}, which blocks under any shell`,
		void: phrase.Obstacle{
			Cause:  "the command does not work under this machine's PowerShell at all",
			Remedy: "try it on Windows",
		},
		set: func(s *stage) ([]attempt, error) {
			command := s.command()
			if s.Host.Facts().GitBash || !s.base.Objects() || shell.IsPowerShell(command.Args[0]) {
				return nil, nil
			}
			if _, err := exec.LookPath("pwsh"); err != nil {
				if s.base.Result.ExitCode != 2 {
					return nil, nil // there is no status to lose
				}
				return nil, phrase.Obstacle{Cause: "PowerShell is not installed", Remedy: "put pwsh on PATH to see whether exit 2 survives on Windows"}
			}
			text, release := cmp.Or(s.onWindows, command.Text, callOperator(command.Args)), cmp.Or(s.base.release(), s.Host.Facts().LastToLoseExit2)
			return []attempt{{conditions{inPowerShell(s.Host, release, text)}, conditions{inPowerShell(s.Host, release, shell.KeepStatus(text))}}}, nil
		},
	}
}

// release returns the agent's version: the recorded one, or else that of the agent that is running, or "".
func (r *run) release() string {
	return cmp.Or(r.Context.HostVersion, r.Agent.Facts().RunningVersion())
}

// inPowerShell runs text as a release of an agent does under PowerShell.
func inPowerShell(a agent.Agent, release, text string) trial.Condition {
	return trial.Command(capture.Command{Text: text, Args: a.Argv(shell.PowerShell, text, a.Facts().As(release)...)})
}

func callOperator(args []string) string {
	words := []string{"&"}
	for _, arg := range args {
		words = append(words, shell.QuotePowerShell(arg))
	}
	return strings.Join(words, " ")
}
