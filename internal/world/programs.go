package world

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/proc"
)

const (
	maxWords   = 64
	maxScripts = 4
	// A larger file is known by its size and time, which takes no reading.
	maxRead = 256 << 10
)

// IsScript reports whether a file's name says that it is a script.
func IsScript(name string) bool {
	extensions := []string{".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".ps1", ".rb", ".pl", ".php", ".cmd", ".bat"}
	return slices.Contains(extensions, filepath.Ext(name))
}

// programs returns the scripts that the command names, and the program that runs the first.
func (s Scene) programs() (scripts []capture.File, interpreter capture.File) {
	words, program := s.Command.Args, ""
	if s.Command.Text != "" {
		words = s.words()
	}
	for _, word := range words[:min(len(words), maxWords)] {
		bare := filepath.Base(word) == word
		if program == "" && len(scripts) == 0 && bare && !IsScript(word) && !strings.Contains(word, "=") {
			program = word
			continue
		}
		path := within(s.Dir, word)
		known := slices.ContainsFunc(scripts, func(f capture.File) bool { return f.Path == path })
		if known || len(scripts) == maxScripts || !IsScript(word) && (bare || !files.Runnable(path)) || !files.IsFile(path) {
			continue
		}
		content := small(path)
		if scripts = append(scripts, identify(path, content)); program == "" {
			program = shebang(content)
		}
	}
	if path, err := (proc.Spec{Args: []string{program}, Dir: s.Dir, Env: s.Env}).Program(); program != "" && err == nil {
		interpreter = identify(path, nil)
	}
	return scripts, interpreter
}

// words splits a command line as shells roughly do, and fills in its variables. A parser
// would cost more, and a word that is split wrongly just matches no file.
func (s Scene) words() (words []string) {
	text := s.Command.Text[:min(len(s.Command.Text), 4<<10)]
	if top := "$(git rev-parse --show-toplevel)"; strings.Contains(text, top) {
		text = strings.ReplaceAll(text, top, "${.git}")
	}
	var word strings.Builder
	quote := rune(0)
	for _, c := range strings.ReplaceAll(strings.ReplaceAll(text, "$env:", "$"), "${env:", "${") + "\n" {
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || !strings.ContainsRune(" \t\r\n;&|<>()`", c):
			word.WriteRune(c)
		case word.Len() > 0:
			words = append(words, s.expand(word.String()))
			word.Reset()
		}
	}
	return words
}

func (s Scene) expand(word string) string {
	if rest, ok := strings.CutPrefix(word, "~/"); ok {
		word = "${" + HomeVar() + "}/" + rest
	}
	return os.Expand(word, func(name string) string {
		if name == ".git" {
			return Checkout(s.Dir)
		}
		name, fallback, _ := strings.Cut(name, ":-")
		return cmp.Or(environ.Get(s.Env, name), fallback)
	})
}

// shebang returns the program that a script's first line names, or "".
func shebang(content []byte) string {
	line, _, _ := strings.Cut(string(content[:min(len(content), 256)]), "\n")
	line, ok := strings.CutPrefix(line, "#!")
	for word := range strings.FieldsSeq(line) {
		if ok && filepath.Base(word) != "env" && word[0] != '-' {
			return word
		}
	}
	return ""
}

// identify knows a file by its content if that has been read, and else by its size and time.
func identify(path string, content []byte) capture.File {
	if content == nil {
		info, err := os.Stat(path)
		if err != nil {
			return capture.File{Path: path}
		}
		content = fmt.Appendf(nil, "%d %d", info.Size(), info.ModTime().UnixNano())
	}
	return capture.File{Path: path, Sum: fmt.Sprintf("%.8x", sha256.Sum256(content))}
}

// small returns the content of a file, or nil if it is large or cannot be read.
func small(path string) []byte {
	if info, err := os.Stat(path); err != nil || info.Size() > maxRead {
		return nil
	}
	content, _ := files.Read(path)
	return content
}
