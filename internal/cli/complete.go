package cli

import (
	"slices"

	"hookcap/internal/agent/agents"

	"github.com/spf13/cobra"
)

// addCompletionCommand adds cobra's own command, which has no example.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Example = `  source <(hookcap completion bash)
  hookcap completion powershell | Out-String | Invoke-Expression`
	}
}

func completeFlag(cmd *cobra.Command, flag string, values []string) {
	// It fails only for a flag that the command lacks.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func completeFilters(cmd *cobra.Command) {
	var events, tools []string
	for _, h := range agents.All() {
		for _, event := range h.Facts().Events {
			events = append(events, event.Name)
		}
		for _, tool := range h.Facts().Tools {
			tools = append(tools, tool.Name)
		}
	}
	completeFlag(cmd, "event", slices.Compact(slices.Sorted(slices.Values(events))))
	completeFlag(cmd, "tool", slices.Compact(slices.Sorted(slices.Values(tools))))
}
