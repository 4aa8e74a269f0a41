package diagnose

import (
	"path"
	"slices"
	"strings"
)

// A language is what a script is written in.
type language string

const (
	shellLanguage language = "shell"
	python        language = "Python"
	javaScript    language = "JavaScript"
	powerShell    language = "PowerShell"
	perl          language = "Perl"
	ruby          language = "Ruby"
	php           language = "PHP"
)

// An interpreter is a program that runs a script. Its lists are separated by spaces.
type interpreter struct {
	names    string
	language language
	valued   string // options that take the next word
	inline   string // options whose value is source
	noScript string // options after which no operand is a file to run
	// verb is a first operand to pass over. A program that has one also runs things
	// that are not files, so its script is known by its extension.
	verb string
	// missingIs2 is set when a missing script ends it with status 2, which blocks.
	missingIs2 bool
}

var interpreters = []interpreter{
	{names: "python py pypy pythonw", language: python, valued: "-X -W", inline: "-c", noScript: "-m -", missingIs2: true},
	{names: "uv poetry pipenv pdm", language: python, valued: "--with --python -p --project --directory --env-file --extra --group", inline: "-c", noScript: "-m", verb: "run", missingIs2: true},
	{names: "sh dash", language: shellLanguage, valued: "-o", inline: "-c -ec -lc", noScript: "-s -n", missingIs2: true},
	{names: "bash zsh ksh", language: shellLanguage, valued: "-o -O -euo -eo --rcfile", inline: "-c -ec -lc -ic", noScript: "-s -n"},
	{names: "node nodejs", language: javaScript, valued: "-r --require --import --loader --env-file -C", inline: "-e --eval -p --print", noScript: "- --run --check -c"},
	{names: "bun deno tsx ts-node npx", language: javaScript, valued: "--cwd -c --config --tsconfig -P --project", inline: "-e --eval", verb: "run"},
	{names: "pwsh powershell", language: powerShell, valued: "-executionpolicy -ep -ex -windowstyle -w -inputformat -outputformat -workingdirectory -wd", inline: "-command -c", noScript: "-encodedcommand -e -ec -enc"},
	{names: "perl", language: perl, valued: "-I", inline: "-e -E -ne -pe -le", noScript: "-c -wc -cw", missingIs2: true},
	{names: "ruby", language: ruby, valued: "-I -r", inline: "-e -ne -pe", noScript: "-c -wc -cw"},
	{names: "php", language: php, valued: "-d", inline: "-r", noScript: "-l"},
}

func listed(list, item string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == item {
			return true
		}
	}
	return false
}

// programName returns a program's name without its folder, extension or version.
func programName(program string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.ToLower(baseName(program)), ".exe"), "0123456789.")
}

func interpreterNamed(program string) (interpreter, bool) {
	name := programName(program)
	for _, in := range interpreters {
		if listed(in.names, name) {
			return in, true
		}
	}
	return interpreter{}, false
}

// languageOfFile goes by the extension, and returns "" for one that is no script's.
func languageOfFile(name string) language {
	switch strings.ToLower(path.Ext(baseName(name))) {
	case ".py", ".pyw":
		return python
	case ".sh", ".bash", ".zsh":
		return shellLanguage
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		return javaScript
	case ".ps1":
		return powerShell
	case ".pl":
		return perl
	case ".rb":
		return ruby
	case ".php":
		return php
	}
	return ""
}

// newStep sees through programs such as env to the one that does the work.
func newStep(words []word) (s step, ok bool) {
	for len(words) > 1 && listed("env exec nohup timeout", baseName(words[0].value)) {
		operands := words[1:]
		if baseName(words[0].value) == "timeout" {
			operands = operands[1:]
		}
		if strings.HasPrefix(words[1].value, "-") {
			break
		}
		for len(operands) > 0 && strings.Contains(operands[0].value, "=") {
			s.env, operands = append(s.env, operands[0].value), operands[1:]
		}
		words = operands
	}
	if len(words) == 0 {
		return s, false
	}
	s.program, s.args = words[0], words[1:]
	if in, found := interpreterNamed(s.program.value); found {
		s.readOperands(in)
	} else if strings.ContainsAny(s.program.raw, `/\`) {
		s.script, s.language = &s.program, languageOfFile(s.program.value)
	}
	return s, true
}

func (s *step) readOperands(in interpreter) {
	s.language = in.language
	for i := 0; i < len(s.args); i++ {
		arg := s.args[i].value
		if in.language == powerShell {
			arg = strings.ToLower(arg)
		}
		switch {
		case listed(in.inline, arg):
			if i+1 < len(s.args) {
				s.inline = s.args[i+1].value
			}
			return
		case listed(in.noScript, arg):
			return
		case listed(in.valued, arg):
			s.moved = s.moved || listed("--directory --cwd -workingdirectory -wd", arg)
			i++
		case strings.HasPrefix(arg, "-"):
			s.moved = s.moved || strings.HasPrefix(arg, "--directory=") || strings.HasPrefix(arg, "--cwd=")
		case in.verb == "":
			s.script = &s.args[i]
			return
		case languageOfFile(arg) != "":
			s.script, s.language = &s.args[i], languageOfFile(arg)
			return
		case arg != in.verb:
			if _, nested := interpreterNamed(arg); !nested {
				s.language = ""
				return
			}
		}
	}
}

// direct reports whether the script is itself the program, and so needs a #! line and the right to be run.
func (s step) direct() bool { return s.script != nil && s.script.start == s.program.start }

// missingIs2 reports whether the step ends with status 2 when its script is absent.
func (s step) missingIs2() bool {
	in, _ := interpreterNamed(s.program.value)
	return in.missingIs2
}

func (s step) hasArg(value string) bool {
	return slices.ContainsFunc(s.args, func(w word) bool { return w.value == value })
}
