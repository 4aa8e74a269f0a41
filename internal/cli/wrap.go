package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hookcap/internal/agent/agents"
	"hookcap/internal/phrase"
	"hookcap/internal/proxy"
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
	bindWrap(cmd.Flags(), new(proxy.Wrap))
	return cmd
}

func bindWrap(flags *pflag.FlagSet, o *proxy.Wrap) (relay *bool) {
	flags.StringVarP(&o.Text, "command", "c", "", "run `TEXT` with the host's shell")
	flags.StringVar(&o.Log.Path, "log", "", "append to `FILE` (default: the project's log)")
	flags.StringVar(&o.Agent, "host", agents.Default().Facts().Name, "the `NAME` of the agent: "+phrase.OneOf(agents.Names()))
	flags.IntVar(&o.Log.MaxSize, "max-size", logs.DefaultMaxSize, "rotate the log at this many `MB`")
	flags.IntVar(&o.Log.MaxFiles, "max-files", logs.DefaultMaxFiles, "keep `N` log files, the newest included")
	flags.StringVar(&o.Shell, "shell", "", "the hook's own shell field, `NAME`: bash or powershell")
	flags.BoolVar(&o.Base64, "base64", false, "TEXT is base64url, which no shell alters")
	flags.StringVar(&o.Prefix, "prefix", "", "start TEXT through `PROGRAM`, as the host's shell prefix does")
	flags.StringArrayVar(&o.Setenv, "setenv", nil, "give the hook, and not hookcap, the variable `NAME=VALUE`")
	flags.BoolVar(&o.HooksOnly, "hooks-only", false, "record only if stdin is a hook's payload")
	// These are for the entries and shims that hookcap writes.
	flags.StringVar(&o.Via, "via", "", "")
	flags.StringVar(&o.ViaLine, "via-line", "", "")
	flags.StringVar(&o.Launch, "launch", "", "")
	relay = flags.Bool("relay", false, "")
	for _, name := range []string{"via", "via-line", "launch", "relay"} {
		flags.Lookup(name).Hidden = true
	}
	return relay
}

// wrap returns the status to exit with, unless it leaves a request for help to cobra.
func wrap(args []string) (status int, done bool) {
	var o proxy.Wrap
	flags := pflag.NewFlagSet("wrap", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SetInterspersed(false)
	relay := bindWrap(flags, &o)
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		return 0, false
	}
	if err == nil && *relay {
		err = proxy.Relay(o.Log, flags.Args())
	} else if err == nil {
		o.Program, o.ShellForm = flags.Args(), flags.Changed("command")
		status, err = o.Run()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "hookcap: %s; see hookcap wrap --help\n", phrase.Line(err.Error()))
		return exitFailure, true
	}
	return status, true
}
