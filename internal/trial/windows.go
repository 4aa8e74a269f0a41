package trial

import (
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/proc"
	"hookcap/internal/shell"
	"hookcap/internal/world"
)

const (
	// A command's first word, with the options that choose a release of Python for its launcher.
	programWord lazy.Pattern = `(^|[;&|(]\s*)("[^"]*"|'[^']*'|[^\s;&|()]+)((?:\s+-3[\d.-]*)?)`
	quotedText  lazy.Pattern = `"[^"]*"|'[^']*'`
	scriptWord  lazy.Pattern = `[^\s"';&|()]*\\[^\s"';&|()]*`
)

// fromWindows returns a command from Windows as it runs on this system: with its shell,
// its interpreter and its paths turned into those that are found here.
func (p *Planner) fromWindows(a agent.Agent, version string, command capture.Command, recordedShell string, moves world.Moves) capture.Command {
	turn := func(word string) string {
		if world.IsScript(word) {
			return strings.ReplaceAll(word, `\`, "/")
		}
		return word
	}
	if command.Text == "" {
		args := mapped(mapped(command.Args, moves.Path), turn)
		if local := p.localProgram(args[0]); local != "" {
			if args[0] = local; len(args) > 1 && strings.HasPrefix(args[1], "-3") {
				args = append(args[:1], args[2:]...)
			}
		}
		return capture.Command{Args: args}
	}
	text, powerShell := command.Text, shell.IsPowerShell(recordedShell)
	// Git Bash drops a backslash that is not in quotes. That is a fault to replay, not to mend.
	if powerShell || !strings.Contains(quotedText.Regexp().ReplaceAllString(text, ""), `\`) {
		text = scriptWord.Regexp().ReplaceAllStringFunc(moves.Shell(text, powerShell), turn)
		text = programWord.Regexp().ReplaceAllStringFunc(text, func(found string) string {
			parts := programWord.Regexp().FindStringSubmatch(found)
			if local := p.localProgram(strings.Trim(parts[2], `"'`)); local != "" {
				return parts[1] + local
			}
			return found
		})
	}
	if powerShell {
		return capture.Command{Text: text, Args: a.Argv(shell.PowerShell, text, a.Facts().As(version)...)}
	}
	if programName(recordedShell) == "bash" && p.onPath("bash") {
		return capture.Command{Text: text, Args: []string{"bash", "-c", text}}
	}
	return capture.Command{Text: text, Args: a.Argv("", text)}
}

func programName(path string) string {
	return strings.TrimSuffix(strings.ToLower(phrase.BaseName(path)), ".exe")
}

// localProgram returns the name here of a program that Windows names otherwise, or "".
func (p *Planner) localProgram(program string) string {
	name := programName(program)
	names, isPython := []string{name}, name == "python" || name == "py" || name == "pythonw" || name == "python3"
	switch {
	case isPython:
		names = []string{"python3", "python"}
	case shell.IsPowerShell(program):
		names = []string{"pwsh"}
	case !strings.HasSuffix(strings.ToLower(program), ".exe"), name != strings.ToLower(strings.TrimSuffix(program, ".exe")) && !world.IsAbs(program):
		return "" // an .exe of the project's own is not its namesake on PATH
	}
	if strings.HasPrefix(program, "/") && !strings.HasSuffix(program, ".exe") || p.onPath(program) {
		return ""
	}
	for _, local := range names {
		if p.onPath(local) && (isPython || !strings.HasPrefix(program, "/")) {
			p.notef("%s is not on this machine, so %s runs in its place", program, local)
			return local
		}
	}
	return ""
}

func (p *Planner) onPath(name string) bool {
	_, err := proc.Spec{Args: []string{name}, Env: p.environ()}.Program()
	return err == nil && phrase.BaseName(name) == name
}
