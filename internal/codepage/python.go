package codepage

import (
	"slices"
	"strings"

	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// As in $PYTHON, ${VENV_PY:-python3} and %py%.
const pythonVariable lazy.Pattern = `(?i)^[$%]\{?(?:\w*python\w*|(?:\w*_)?py\d*(?:_\w*)?)(?:[:}%-].*)?$`

// PythonFlag returns the first option, among some letters, with which a command line
// or a shell script starts a Python, such as "-I". It returns "" if there is none.
func PythonFlag(command, letters string) string {
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`;&|()", r) })
	inOptions, isValue := false, false
	for _, word := range words {
		switch {
		case isValue:
			isValue = false
		case !inOptions || word[0] != '-':
			inOptions = IsPython(word) || pythonVariable.In(word)
		case !strings.HasPrefix(word, "--"):
			// Letters run together up to the first that takes a value.
			i := strings.IndexAny(word, letters+"cmWX")
			switch {
			case i < 0:
			case strings.IndexByte(letters, word[i]) >= 0:
				return "-" + word[i:i+1]
			case word[i] == 'c' || word[i] == 'm':
				inOptions = false
			default:
				isValue = i == len(word)-1
			}
		}
	}
	return ""
}

// IsPython reports whether a program's name or path is a Python's.
func IsPython(word string) bool {
	name := strings.ToLower(phrase.BaseName(word))
	name = strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789.")
	return slices.Contains([]string{"python", "pythonw", "py", "pypy"}, name)
}
