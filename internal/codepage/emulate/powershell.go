package emulate

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"hookcap/internal/codepage"
	"hookcap/internal/environ"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
)

//go:embed startup.cs
var startupSource string

// UTF8Console is Windows' number for UTF-8.
const UTF8Console = 65001

const startupHooks = "DOTNET_STARTUP_HOOKS"

const (
	windowsPowerShell lazy.Pattern = `(?i)(?:^|[\s"'\\/&;(])powershell(?:\.exe)?["']?[ \t]+(?:-|\S+\.ps1)`
	readsConsole      lazy.Pattern = `(?i)\$input\b|Console\]::(?:In\b|Read|OpenStandardInput)`
	readsBytes        lazy.Pattern = `(?i)::OpenStandardInput\(`
	// A bar with no space beside it is more often a part of a regular expression.
	pipesInto lazy.Pattern = `(?:[ \t]\||[^|]\|\s|\$\w+\|)\s*(?:&\s*)?["']?([\w.$/\\][^\s"';|(){}]*)`
	cmdlet    lazy.Pattern = `(?i)^(?:[a-z]+-[a-z]+|select|where|foreach|sort|group|measure|tee|sls|echo|write|.*\.ps1)$`
)

// SetConsole gives each PowerShell 7 that the hook starts a console with the numbered
// code page. It does nothing for a hook that names no PowerShell. If it fails, the
// report says so.
func (s *Session) SetConsole(ctx context.Context, number int, run Run) {
	if s.powerShell = anyText(starters(run, s.Env, nil), codepage.NamesPowerShell); !s.powerShell {
		return
	}
	if err := s.installStartup(ctx, number, findPwsh(run, s.Env)); err != nil {
		s.noConsole = phrase.Obstacle{Cause: "PowerShell cannot be emulated: " + phrase.Line(err.Error()), Remedy: "put PowerShell 7 on PATH as pwsh, or try the hook on Windows"}
	}
}

func (s *Session) installStartup(ctx context.Context, number int, pwsh string) error {
	library, err := compile(ctx, pwsh, s.dir, s.Env)
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, "startup.dll")
	if err := os.WriteFile(path, library, 0o600); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(s.dir, "console"), []byte(strconv.Itoa(number)), 0o600); err != nil {
		return err
	}
	s.Env = prepend(s.Env, startupHooks, path)
	return nil
}

// findPwsh prefers the hook's own PowerShell, since a library suits only the .NET
// that it was built with, and later ones.
func findPwsh(run Run, env []string) string {
	if len(run.Args) > 0 && filepath.IsAbs(run.Args[0]) && strings.TrimSuffix(strings.ToLower(filepath.Base(run.Args[0])), ".exe") == "pwsh" {
		return run.Args[0]
	}
	for _, dir := range filepath.SplitList(environ.Get(env, "PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, "pwsh")); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return "pwsh"
}

// compiled holds the library that each PowerShell has built, which takes it a second or two.
var compiled struct {
	sync.Mutex
	by map[string][]byte
}

// compile builds startup.cs with the compiler that is a part of PowerShell.
func compile(ctx context.Context, pwsh, dir string, env []string) ([]byte, error) {
	compiled.Lock()
	defer compiled.Unlock()
	if library := compiled.by[pwsh]; library != nil {
		return library, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	// The name is relative, since Add-Type takes brackets in a path for a wildcard.
	cmd := exec.CommandContext(ctx, pwsh, "-NoProfile", "-NonInteractive", "-Command",
		"Add-Type -TypeDefinition ([Console]::In.ReadToEnd()) -OutputAssembly startup.dll -IgnoreWarnings")
	cmd.Dir, cmd.Env, cmd.Stdin = dir, environ.Set(env, "NO_COLOR", "1"), strings.NewReader(startupSource)
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, errors.New(strings.TrimSpace(err.Error() + " " + phrase.Cut(phrase.LastLine(string(out)), 120)))
	}
	library, err := os.ReadFile(filepath.Join(dir, "startup.dll"))
	if compiled.by == nil {
		compiled.by = map[string][]byte{}
	}
	compiled.by[pwsh] = library
	return library, err
}

// consoleObstacle says what part of the hook's PowerShell was out of reach, or returns nil.
func (s *Session) consoleObstacle(texts []starter, n notes) error {
	// A PowerShell that only starts a Python hands the streams on as they are.
	onlyShell := len(n.loaded) > 0 && !anyText(texts, readsConsole)
	switch {
	case !anyText(texts, codepage.NamesPowerShell), onlyShell:
		return nil
	case anyText(texts, windowsPowerShell):
		return phrase.Obstacle{Cause: "Windows PowerShell 5.1 cannot be emulated", Remedy: "try the hook with pwsh in place of powershell"}
	case s.noConsole != nil:
		return s.noConsole
	case !n.console:
		return phrase.Obstacle{Cause: "the hook names PowerShell, but none ran with the emulation", Remedy: "try the PowerShell script on its own, with pwsh -File"}
	case !n.consoleRead && len(n.readers) == 0:
		return phrase.Obstacle{Cause: "PowerShell ran, but did not read the payload from stdin", Remedy: "try the hook on Windows"}
	}
	if program := pipedProgram(texts); program != "" {
		return passesInput(program)
	}
	return nil
}

func anyText(all []starter, pattern lazy.Pattern) bool {
	return slices.ContainsFunc(all, func(s starter) bool { return pattern.In(s.text) })
}

// pipedProgram returns a program that the text pipes into and that is not emulated, or "".
func pipedProgram(all []starter) string {
	for _, s := range all {
		for _, found := range pipesInto.Regexp().FindAllStringSubmatch(s.text, -1) {
			if word := found[1]; !cmdlet.In(word) && !shell.IsPowerShell(word) && !codepage.IsPython(word) {
				return word
			}
		}
	}
	return ""
}
