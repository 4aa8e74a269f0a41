package proxy

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings/wrapped"
	"hookcap/internal/shell"
	"hookcap/logs"
)

// Wrap is a request to run one hook and record the call, as `hookcap wrap` gets it.
type Wrap struct {
	Log   logs.Writer // its Path is "" for the project's log
	Agent string

	// The hook is either a Program with its arguments, or with ShellForm a Text for the agent's shell.
	Program   []string
	ShellForm bool
	Text      string
	Base64    bool   // Text is encoded
	Shell     string // the entry's own choice of shell
	Prefix    string // the user's own prefix, to start Text through
	// Via is the POSIX shell that the agent has started for the entry. ViaLine is PowerShell's whole
	// command line: the program, then its arguments, with NULs between them and in base64.
	Via, ViaLine string
	Launch       string // the file in which `hookcap run` has kept an [agent.Start]

	Setenv    []string // variables for the hook, and not for hookcap; a name alone unsets one
	HooksOnly bool     // the command may be no hook, and is then not recorded
}

// Run returns the status to exit with, or an error if the request makes no sense.
func (o *Wrap) Run() (int, error) {
	a, err := agents.Named(o.Agent)
	if err != nil {
		return 0, err
	}
	if o.Log.MaxSize < 1 || o.Log.MaxSize > 1<<20 || o.Log.MaxFiles < 1 {
		return 0, errors.New("--max-size and --max-files must be at least 1, and --max-size at most 1048576")
	}
	command, err := o.command(a)
	if err != nil {
		return 0, err
	}
	env := os.Environ()
	for _, variable := range o.Setenv {
		if name, value, set := strings.Cut(variable, "="); set {
			env = environ.Set(env, name, value)
		} else {
			env = environ.Unset(env, name)
		}
	}
	var start agent.Start
	if o.Launch != "" {
		content, _ := files.Read(o.Launch)
		_ = json.Unmarshal(content, &start) // without it the call is recorded with less
	}
	projectDir := os.Getenv(a.Facts().ProjectDirVar)
	project := sync.OnceValues(func() (home.Project, error) { return agents.Project(cmp.Or(projectDir, ".")) })
	define := func(stdin []byte) *capture.Definition {
		if p, err := project(); err == nil && !wrapped.IsObserver(command.Text) {
			return agent.Lookup(a, p, stdin, command, start.Args...)
		}
		return nil
	}
	if (o.HooksOnly || o.Launch != "") && recordsItself(command.Text) || o.HooksOnly && !isHookCall(a, func() bool { return wrapped.IsObserver(command.Text) || define(nil) != nil }) {
		return runBare(command.Args, env), nil
	}
	open := func() Recording {
		if o.Log.Path == "" {
			p, err := project()
			if err != nil {
				return Recording{Log: io.Discard} // with nowhere to record, the hook still runs
			}
			o.Log.Path, projectDir = p.Log(), cmp.Or(projectDir, p.Dir)
		}
		if abs, err := filepath.Abs(o.Log.Path); err == nil {
			o.Log.Path = abs
		}
		stalled := func() { logs.NoteStall(o.Log.Path) }
		return Recording{Log: &o.Log, Path: o.Log.Path, Stalled: stalled, Project: projectDir, Define: define, RelayArgs: []string{
			"wrap", "--log", o.Log.Path, "--max-size", strconv.Itoa(o.Log.MaxSize),
			"--max-files", strconv.Itoa(o.Log.MaxFiles), "--relay",
		}}
	}
	return Run(Job{Agent: a, Version: cmp.Or(start.Version, a.Facts().RunningVersion()), Command: command, Env: env, Open: open}), nil
}

func (o *Wrap) command(a agent.Agent) (capture.Command, error) {
	switch {
	case o.ShellForm == (len(o.Program) > 0):
		return capture.Command{}, errors.New("give the hook either as -c TEXT or as -- PROGRAM [ARG...]")
	case !o.ShellForm:
		return capture.Command{Args: o.Program}, nil
	case o.Shell != "" && o.Shell != shell.Bash && o.Shell != shell.PowerShell:
		return capture.Command{}, fmt.Errorf("unknown shell %q; use %s or %s", o.Shell, shell.Bash, shell.PowerShell)
	}
	text := o.Text
	if o.Base64 {
		decoded, err := base64.RawURLEncoding.DecodeString(text)
		if err != nil {
			return capture.Command{}, fmt.Errorf("-c is not base64url without padding: %w", err)
		}
		text = string(decoded)
	}
	line := text
	if prefixer, ok := a.(agent.Prefixer); ok && o.Prefix != "" {
		line = prefixer.Prefixed(o.Prefix, text)
	}
	if o.HooksOnly && runtime.GOOS == "windows" {
		line = shell.KeepBackslashes(line) // it has been through one Git Bash already
	}
	args := asAgentStarted(o.ViaLine)
	if o.Via != "" {
		args = []string{o.Via, "-c", line}
	} else if args == nil {
		args = a.Argv(o.Shell, line)
	}
	// An entry that is rewritten for another agent only runs its original here.
	if original, swapped := wrapped.Original(wrapped.Entry{Command: text}); swapped && !o.HooksOnly {
		return capture.Command{Text: original.Command, Args: a.Argv("", original.Command)}, nil
	}
	return capture.Command{Text: text, Args: args}, nil
}

// asAgentStarted returns the command line that the agent gave PowerShell, with the original
// in the place of the rewritten entry. It returns nil if there is no such entry in it.
func asAgentStarted(viaLine string) []string {
	line, _ := base64.StdEncoding.DecodeString(viaLine)
	args := strings.Split(string(line), "\x00")
	text := args[len(args)-1]
	r, found := wrapped.CutPowerShell(text)
	if !found || len(args) < 3 || !shell.IsPowerShell(args[0]) {
		return nil
	}
	if strings.Contains(r.After, "Offset") {
		// What follows tells the hook's statements from its own by where they stand.
		width := func(text string) int { return len(utf16.Encode([]rune(text))) }
		r.Original += "\n" + strings.Repeat(" ", width(text)-width(r.Before+r.Original+r.After)-1)
	}
	// The second is PowerShell's own name for itself.
	return slices.Concat(args[:1], args[2:len(args)-1], []string{r.Before + r.Original + r.After})
}

// recordsItself reports whether a command line calls wrap for the project's log, so
// that recording it as well would list each call twice.
func recordsItself(text string) bool {
	if _, swapped := wrapped.Original(wrapped.Entry{Command: text}); swapped {
		return true
	}
	program, rest, _ := strings.Cut(text, " wrap ")
	return strings.HasSuffix(strings.Trim(program, `"'`), "hookcap") && rest != "" && !strings.Contains(rest, "--log")
}
