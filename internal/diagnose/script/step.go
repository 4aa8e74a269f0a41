package script

import (
	"path"
	"slices"
	"strings"

	"hookcap/internal/phrase"
)

// A Language is what a script is written in.
type Language string

// The languages.
const (
	Shell      Language = "shell"
	Python     Language = "Python"
	JavaScript Language = "JavaScript"
	PowerShell Language = "PowerShell"
	Perl       Language = "Perl"
	Ruby       Language = "Ruby"
	PHP        Language = "PHP"
)

// An interpreter is a program that runs a script. Its lists are separated by spaces.
type interpreter struct {
	names      string
	language   Language
	extensions string // of its scripts
	valued     string // options that take the next word
	inline     string // options whose value is source
	noScript   string // options after which no operand is a file to run
	// verb is a first operand to pass over. A program that has one also runs things
	// that are not files, so its script is known by its extension.
	verb string
	// missingIs2 is set when a missing script ends it with status 2, which blocks.
	missingIs2 bool
}

var interpreters = []interpreter{
	{names: "python py pypy pythonw", language: Python, extensions: ".py .pyw", valued: "-X -W", inline: "-c", noScript: "-m -", missingIs2: true},
	{names: "uv poetry pipenv pdm", language: Python, valued: "--with --python -p --project --directory --env-file --extra --group", inline: "-c", noScript: "-m", verb: "run", missingIs2: true},
	{names: "sh dash", language: Shell, valued: "-o", inline: "-c -ec -lc", noScript: "-s -n", missingIs2: true},
	{names: "bash zsh ksh", language: Shell, extensions: ".sh .bash .zsh", valued: "-o -O -euo -eo --rcfile", inline: "-c -ec -lc -ic", noScript: "-s -n"},
	{names: "node nodejs", language: JavaScript, extensions: ".js .mjs .cjs .ts .mts", valued: "-r --require --import --loader --env-file -C", inline: "-e --eval -p --print", noScript: "- --run --check -c"},
	{names: "bun deno tsx ts-node npx", language: JavaScript, valued: "--cwd -c --config --tsconfig -P --project", inline: "-e --eval", verb: "run"},
	{names: "pwsh powershell", language: PowerShell, extensions: ".ps1", valued: "-executionpolicy -ep -ex -windowstyle -w -inputformat -outputformat -workingdirectory -wd", inline: "-command -c", noScript: "-encodedcommand -e -ec -enc"},
	{names: "perl", language: Perl, extensions: ".pl", valued: "-I", inline: "-e -E -ne -pe -le", noScript: "-c -wc -cw", missingIs2: true},
	{names: "ruby", language: Ruby, extensions: ".rb", valued: "-I -r", inline: "-e -ne -pe", noScript: "-c -wc -cw"},
	{names: "php", language: PHP, extensions: ".php", valued: "-d", inline: "-r", noScript: "-l"},
}

// ProgramName returns a program's name without its folder, extension or version.
func ProgramName(program string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.ToLower(phrase.BaseName(program)), ".exe"), "0123456789.")
}

// Interprets returns the language that a program runs, or "".
func Interprets(program string) Language { return interpreterNamed(program).language }

// interpreterNamed returns the zero interpreter for any other program.
func interpreterNamed(program string) interpreter {
	name := ProgramName(program)
	for _, in := range interpreters {
		if phrase.Listed(in.names, name) {
			return in
		}
	}
	return interpreter{}
}

// languageOfFile goes by the extension, and returns "" for one that is no script's.
func languageOfFile(name string) Language {
	extension := strings.ToLower(path.Ext(phrase.BaseName(name)))
	for _, in := range interpreters {
		if phrase.Listed(in.extensions, extension) {
			return in.language
		}
	}
	return ""
}

// StepOf returns the step that a program and its arguments make. Without a program, it is the zero Step.
func StepOf(args []string) Step {
	words := make([]Word, len(args))
	for i, arg := range args {
		words[i] = Word{Raw: arg, Value: arg, Known: true, Start: i}
	}
	s, _ := newStep(words)
	return s
}

// newStep sees through programs such as env to the one that does the work.
func newStep(words []Word) (s Step, ok bool) {
	for len(words) > 1 && phrase.Listed("env exec nohup timeout", phrase.BaseName(words[0].Value)) {
		operands := words[1:]
		if phrase.BaseName(words[0].Value) == "timeout" {
			operands = operands[1:]
		}
		if strings.HasPrefix(words[1].Value, "-") {
			break
		}
		for len(operands) > 0 && strings.Contains(operands[0].Value, "=") {
			s.Env, operands = append(s.Env, operands[0].Value), operands[1:]
		}
		words = operands
	}
	if len(words) == 0 {
		return s, false
	}
	s.Program, s.Args = words[0], words[1:]
	if in := interpreterNamed(s.Program.Value); in.language != "" {
		s.readOperands(in)
	} else if strings.ContainsAny(s.Program.Raw, `/\`) {
		s.Script, s.Language = &s.Program, languageOfFile(s.Program.Value)
	}
	return s, true
}

func (s *Step) readOperands(in interpreter) {
	s.Language = in.language
	for i := 0; i < len(s.Args); i++ {
		arg := s.Args[i].Value
		if in.language == PowerShell {
			arg = strings.ToLower(arg)
		}
		switch {
		case phrase.Listed(in.inline, arg):
			if i+1 < len(s.Args) {
				s.Inline = s.Args[i+1].Value
			}
			return
		case phrase.Listed(in.noScript, arg):
			return
		case phrase.Listed(in.valued, arg):
			s.Moved = s.Moved || phrase.Listed("--directory --cwd -workingdirectory -wd", arg)
			i++
		case strings.HasPrefix(arg, "-"):
			s.Moved = s.Moved || strings.HasPrefix(arg, "--directory=") || strings.HasPrefix(arg, "--cwd=")
		case in.verb == "":
			s.Script = &s.Args[i]
			return
		case languageOfFile(arg) != "":
			s.Script, s.Language = &s.Args[i], languageOfFile(arg)
			return
		case arg != in.verb && Interprets(arg) == "":
			s.Language = ""
			return
		}
	}
}

// Direct reports whether the script is itself the program, and so needs a #! line and the right to be run.
func (s Step) Direct() bool { return s.Script != nil && s.Script.Start == s.Program.Start }

// MissingIs2 reports whether the step ends with status 2 when its script is absent.
func (s Step) MissingIs2() bool { return interpreterNamed(s.Program.Value).missingIs2 }

// HasArg reports whether the program is given an argument.
func (s Step) HasArg(value string) bool {
	return slices.ContainsFunc(s.Args, func(w Word) bool { return w.Value == value })
}

// IsAbsolute reports whether a path from any operating system starts at a root.
func IsAbsolute(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\`) || len(path) > 1 && path[1] == ':'
}
