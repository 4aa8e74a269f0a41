package proxy

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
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

	Setenv    []string // variables for the hook, and not for hookcap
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
		name, value, _ := strings.Cut(variable, "=")
		env = environ.Set(env, name, value)
	}
	projectDir := os.Getenv(a.Facts().ProjectDirVar)
	project := sync.OnceValues(func() (home.Project, error) { return agents.Project(cmp.Or(projectDir, ".")) })
	define := func(stdin []byte) *capture.Definition {
		if p, err := project(); err == nil {
			return agent.Lookup(a, p, stdin, command)
		}
		return nil
	}
	if o.HooksOnly {
		if recordsItself(command.Text) || !isHookCall(a, func() bool { return define(nil) != nil }) {
			return runBare(command.Args, env), nil
		}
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
	return Run(Job{Agent: a, Command: command, Env: env, Open: open}), nil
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
	return capture.Command{Text: text, Args: a.Argv(o.Shell, line)}, nil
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
