package trial

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
)

// InSession returns the job with the variables that its agent would give it, and that neither the capture nor the
// settings hold. Those that name a place to write lead into a temporary folder, which done removes.
// [Job.Run] does this by itself.
func (j Job) InSession() (_ Job, done func(), err error) {
	a, done := agents.Of(&j.Call), func() {}
	if j.inSession {
		return j, done, nil
	}
	facts, payload := a.Facts(), a.Payload(j.Call.Stdin.Data)
	j.inSession = true
	for _, variable := range facts.PayloadVars {
		if value := payload.Get(variable.Path); value != "" && isPlainName(value) && j.mayHaveHad(variable.Name) {
			j.Target.Env = environ.Set(j.Target.Env, variable.Name, value)
		}
	}
	for _, variable := range facts.Constants {
		if name, value, _ := strings.Cut(variable, "="); j.mayHaveHad(name) {
			j.Target.Env = environ.Set(j.Target.Env, name, value)
		}
	}

	// With an empty name for its data, a plugin's hook would write into the project.
	isSet := func(name string) bool { return environ.Get(j.Target.Env, name) != "" }
	lacksData := slices.ContainsFunc(facts.PluginRootVars, isSet) && len(facts.PluginDataVars) > 0 && !isSet(facts.PluginDataVars[0])
	event, _ := facts.Event(agent.EventOf(a, &j.Call))
	getsFile := event.GetsEnvFile && j.mayHaveHad(facts.EnvFileVar)
	if !getsFile && !lacksData {
		return j, done, nil
	}
	dir, err := os.MkdirTemp("", "hookcap-session-")
	if err != nil {
		return j, done, fmt.Errorf("there is no place for the hook's files: %w", err)
	}
	done = func() { _ = os.RemoveAll(dir) }
	place, err := filepath.Abs(dir) // the hook may run in another folder
	if getsFile {
		j.Target.Env = environ.Set(j.Target.Env, facts.EnvFileVar, filepath.Join(place, "env.sh"))
	}
	for _, name := range facts.PluginDataVars {
		if command := &j.Target.Command; lacksData {
			if j.Target.Env = environ.Set(j.Target.Env, name, place); command.Text == "" {
				command.Args = mapped(command.Args, strings.NewReplacer("${"+name+"}", place).Replace)
			}
		}
	}
	return j, done, err
}

// mayHaveHad is false of a variable that the recorded call is known to have lacked.
func (j Job) mayHaveHad(name string) bool {
	x := &j.Call.Context
	return j.Call.Redacted || len(x.Env)+len(x.EnvNames) == 0 || x.Env[name] != "" || slices.Contains(x.EnvNames, name)
}
