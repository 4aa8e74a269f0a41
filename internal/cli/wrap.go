package cli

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

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hookcap/capture"
	"hookcap/internal/environ"
	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/phrase"
	"hookcap/internal/proxy"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/wrapped"
	"hookcap/logs"
)

// newWrapCommand gives wrap its help and completion. Main runs it without cobra.
func newWrapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wrap [flags] (-c TEXT | -- PROGRAM [ARG...])",
		Short: "Run one hook and record the call",
		Long: `Run one hook on this process's own streams, and record the call.

The agent gets the hook's bytes, exit status and signal unchanged. If the call
cannot be recorded the hook still runs. "hookcap on" sets this up for you.`,
		Example: `  echo '{"hook_event_name":"Stop"}' | hookcap wrap -- python3 stop.py
  hookcap wrap --log log.bin -c 'jq -r .tool_name >> tools.txt' < payload.json`,
		Args: cobra.ArbitraryArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New(`"wrap" must be the first argument`)
		},
	}
	new(wrapOptions).bind(cmd.Flags())
	return cmd
}

type wrapOptions struct {
	log       logs.Writer
	host      string
	text      string
	shell     string
	prefix    string
	setenv    []string
	base64    bool
	hooksOnly bool
	relay     bool
}

func (o *wrapOptions) bind(flags *pflag.FlagSet) {
	flags.StringVarP(&o.text, "command", "c", "", "run `TEXT` with the host's shell")
	flags.StringVar(&o.log.Path, "log", "", "append to `FILE` (default: the project's log)")
	flags.StringVar(&o.host, "host", host.All()[0].Name, "the `NAME` of the agent: claude or codex")
	flags.IntVar(&o.log.MaxSize, "max-size", logs.DefaultMaxSize, "rotate the log at this many `MB`")
	flags.IntVar(&o.log.MaxFiles, "max-files", logs.DefaultMaxFiles, "keep `N` log files, the newest included")
	flags.StringVar(&o.shell, "shell", "", "the hook's own shell field, `NAME`: bash or powershell")
	flags.BoolVar(&o.base64, "base64", false, "TEXT is base64url, which no shell alters")
	flags.StringVar(&o.prefix, "prefix", "", "start TEXT through `PROGRAM`, as the host's shell prefix does")
	flags.StringArrayVar(&o.setenv, "setenv", nil, "give the hook, and not hookcap, the variable `NAME=VALUE`")
	flags.BoolVar(&o.hooksOnly, "hooks-only", false, "record only if stdin is a hook's payload")
	flags.BoolVar(&o.relay, "relay", false, "")
	flags.Lookup("relay").Hidden = true
}

// wrap returns the status to exit with, unless it leaves a request for help to cobra.
func wrap(args []string) (status int, done bool) {
	var o wrapOptions
	flags := pflag.NewFlagSet("wrap", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SetInterspersed(false)
	o.bind(flags)
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		return 0, false
	}
	if err == nil && o.relay {
		err = proxy.Relay(o.log, flags.Args())
	} else if err == nil {
		status, err = o.run(flags.Args(), flags.Changed("command"))
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "hookcap: %s; see hookcap wrap --help\n", phrase.Line(err.Error()))
		return exitFailure, true
	}
	return status, true
}

func (o *wrapOptions) run(program []string, shellForm bool) (int, error) {
	h, err := host.Named(o.host)
	if err != nil {
		return 0, err
	}
	if o.log.MaxSize < 1 || o.log.MaxSize > 1<<20 || o.log.MaxFiles < 1 {
		return 0, errors.New("--max-size and --max-files must be at least 1, and --max-size at most 1048576")
	}
	command, err := o.command(h, program, shellForm)
	if err != nil {
		return 0, err
	}
	env := os.Environ()
	for _, variable := range o.setenv {
		name, value, _ := strings.Cut(variable, "=")
		env = environ.Set(env, name, value)
	}
	projectDir := os.Getenv(h.ProjectDirVar)
	project := sync.OnceValues(func() (home.Project, error) { return home.Find(cmp.Or(projectDir, ".")) })
	define := func(stdin []byte) *capture.Definition {
		if p, err := project(); err == nil {
			event, _ := h.Event(host.ReadPayload(stdin).Event)
			return settings.Lookup(h, p, event.Name, host.Field(stdin, event.Subject), command)
		}
		return nil
	}
	if o.hooksOnly {
		if recordsItself(command.Text) || !proxy.IsHookCall(func() bool { return define(nil) != nil }) {
			return proxy.RunBare(command.Args, env), nil
		}
	}
	open := func() proxy.Recording {
		if o.log.Path == "" {
			p, err := project()
			if err != nil {
				return proxy.Recording{Log: io.Discard} // with nowhere to record, the hook still runs
			}
			o.log.Path, projectDir = p.Log(), cmp.Or(projectDir, p.Dir)
		}
		if abs, err := filepath.Abs(o.log.Path); err == nil {
			o.log.Path = abs
		}
		stalled := func() { logs.NoteStall(o.log.Path) }
		return proxy.Recording{Log: &o.log, Stalled: stalled, Project: projectDir, Define: define, RelayArgs: []string{
			"wrap", "--log", o.log.Path, "--max-size", strconv.Itoa(o.log.MaxSize),
			"--max-files", strconv.Itoa(o.log.MaxFiles), "--relay",
		}}
	}
	return proxy.Run(proxy.Job{Host: h, Command: command, Env: env, Open: open}), nil
}

func (o *wrapOptions) command(h *host.Host, program []string, shellForm bool) (capture.Command, error) {
	switch {
	case shellForm == (len(program) > 0):
		return capture.Command{}, errors.New("give the hook either as -c TEXT or as -- PROGRAM [ARG...]")
	case !shellForm:
		return capture.Command{Args: program}, nil
	case o.shell != "" && o.shell != shell.Bash && o.shell != shell.PowerShell:
		return capture.Command{}, fmt.Errorf("unknown shell %q; use %s or %s", o.shell, shell.Bash, shell.PowerShell)
	}
	text := o.text
	if o.base64 {
		decoded, err := base64.RawURLEncoding.DecodeString(text)
		if err != nil {
			return capture.Command{}, fmt.Errorf("-c is not base64url without padding: %w", err)
		}
		text = string(decoded)
	}
	line := text
	if o.prefix != "" {
		line = shell.Prefixed(o.prefix, text)
	}
	return capture.Command{Text: text, Args: shell.Argv(h, o.shell, line)}, nil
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
