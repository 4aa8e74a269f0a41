package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/phrase"
)

// pageFlag is a --codepage flag. Its zero value is no page.
type pageFlag struct{ codepage.Page }

func (*pageFlag) Type() string { return "CP" }

func (f *pageFlag) String() string {
	if f.IsZero() {
		return ""
	}
	return f.Page.String()
}

func (f *pageFlag) Set(name string) (err error) {
	f.Page, err = codepage.Parse(name)
	return err
}

func (f *pageFlag) bind(cmd *cobra.Command, usage string) {
	cmd.Flags().Var(f, "codepage", usage)
	var names []string
	for _, page := range codepage.All() {
		names = append(names, page.String())
	}
	completeFlag(cmd, "codepage", names)
}

// hostFlag is a --host flag. Its Agent is nil unless one is named.
type hostFlag struct{ agent.Agent }

func (*hostFlag) Type() string { return "NAME" }

func (f *hostFlag) String() string {
	if f.Agent == nil {
		return ""
	}
	return f.Facts().Name
}

func (f *hostFlag) Set(name string) (err error) {
	f.Agent, err = agents.Named(name)
	return err
}

// bind takes a usage that has %s where the agents' names go.
func (f *hostFlag) bind(cmd *cobra.Command, usage string) {
	cmd.Flags().Var(f, "host", fmt.Sprintf(usage, phrase.OneOf(agents.Names())))
	completeFlag(cmd, "host", agents.Names())
}

// among returns the agent that is named, or else all.
func (f *hostFlag) among() []agent.Agent {
	if f.Agent == nil {
		return agents.All()
	}
	return []agent.Agent{f.Agent}
}

// swapper returns the agent that is named, or else another, if its settings can be swapped.
func (f *hostFlag) swapper(otherwise agent.Agent) (agent.Swapper, error) {
	a := cmp.Or(f.Agent, otherwise)
	if s, ok := a.(agent.Swapper); ok {
		return s, nil
	}
	return nil, fmt.Errorf(`%s's hooks are captured one launch at a time, with no edit; use "hookcap run %s"`, a.Facts().Title, a.Facts().Name)
}

func observeFlag(cmd *cobra.Command, observe *bool) {
	cmd.Flags().BoolVar(observe, "observe", false, "also record the events that have no hook, to see their payloads")
}
