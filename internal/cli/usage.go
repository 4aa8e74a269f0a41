package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const helpWidth = 80

// fitUsage makes cobra's list of flags fit a terminal. A usage template would do
// that too, but would link much of text/template into every hook call.
func fitUsage(usage func(*cobra.Command) error) func(*cobra.Command) error {
	return func(cmd *cobra.Command) error {
		flags, out := cmd.LocalFlags(), cmd.OutOrStderr()
		flags.VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "bool" {
				flag.Value = plainSwitch{flag.Value}
			}
		})
		var text strings.Builder
		cmd.SetOut(&text)
		err := usage(cmd)
		if cmd.SetOut(out); err == nil {
			_, err = io.WriteString(out, strings.Replace(text.String(), strings.TrimSpace(flags.FlagUsages()), strings.TrimSpace(flags.FlagUsagesWrapped(helpWidth)), 1))
		}
		return err
	}
}

// A plainSwitch is a boolean flag that help lists without "[=true|false]".
type plainSwitch struct{ pflag.Value }

func (plainSwitch) Type() string     { return "boolfunc" }
func (plainSwitch) IsBoolFlag() bool { return true }
