package cli

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"hookcap/internal/phrase"
	"hookcap/internal/render"
)

// jsonFlag adds --json, which chooses the format that [app.render] writes.
func (a *app) jsonFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolFunc("json", usage, func(value string) error {
		on, err := strconv.ParseBool(value)
		if a.format = render.Text(); on {
			a.format = render.JSON()
		}
		return err
	})
}

// formatFlag adds --format, which offers every format.
func (a *app) formatFlag(cmd *cobra.Command) {
	var names []string
	for _, format := range render.Formats() {
		names = append(names, format.Name)
	}
	choices := phrase.OneOf(names)
	cmd.Flags().Func("format", "print in this `FORMAT`: "+choices, func(name string) error {
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("use %s", choices)
		}
		a.format = render.Formats()[i]
		return nil
	})
	completeFlag(cmd, "format", names)
}

// render writes a command's result, or the next part of it, in the chosen format.
func (a *app) render(report render.Report) error {
	if a.output == nil {
		a.output = a.format.Open(a.out.Printer)
	}
	return a.output.Write(report)
}

// forPeople reports whether the chosen format is text.
func (a *app) forPeople() bool { return a.format.Name == render.Text().Name }

// flush writes all that has been rendered or printed so far.
func (a *app) flush() error {
	if a.output != nil {
		return a.output.Flush()
	}
	return a.out.Flush()
}
