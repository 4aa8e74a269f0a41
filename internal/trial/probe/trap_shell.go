package probe

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"hookcap/capture"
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
		// Most hooks need a program from elsewhere, and the agent shows that failure. It cannot show a silent one.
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

// keepStatus makes PowerShell end with its last program's status.
const keepStatus = "; exit $LASTEXITCODE"

// powerShellTrap runs a guard that exits 2 as a host does on Windows if it has no other shell there.
func powerShellTrap() Trap {
	return Trap{
		Name: "pwsh", rule: "probe-powershell",
		Legend: "PowerShell as shell", when: "on Windows, where PowerShell turns exit 2 into 1",
		fix: `end the command (or "commandWindows") with "` + keepStatus + `",` + "\n" +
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
			program, err := exec.LookPath("pwsh")
			if err != nil {
				if s.base.Result.ExitCode != 2 {
					return nil, nil // there is no status to lose
				}
				return nil, phrase.Obstacle{Cause: "PowerShell is not installed", Remedy: "put pwsh on PATH to see whether exit 2 survives on Windows"}
			}
			text := cmp.Or(s.onWindows, command.Text, callOperator(command.Args))
			return []attempt{{conditions{inPowerShell(program, text)}, conditions{inPowerShell(program, text+keepStatus)}}}, nil
		},
	}
}

func inPowerShell(program, text string) trial.Condition {
	return trial.Command(capture.Command{Text: text, Args: []string{program, "-NoProfile", "-Command", text}})
}

func callOperator(args []string) string {
	words := []string{"&"}
	for _, arg := range args {
		words = append(words, shell.QuotePowerShell(arg))
	}
	return strings.Join(words, " ")
}
