package trial

import (
	"fmt"
	"os"
	"path/filepath"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
)

// InSession returns the job with the variables that its agent makes anew for each conversation, and
// that a capture does not hold. The file for a hook's own variables is a temporary one, which done removes.
// [Job.Run] does this by itself.
func (j Job) InSession() (_ Job, done func(), err error) {
	a, done := agents.Of(&j.Call), func() {}
	if j.inSession {
		return j, done, nil
	}
	facts := a.Facts()
	j.inSession = true
	if id := a.Payload(j.Call.Stdin.Data).Session(); facts.SessionVar != "" && id != "" && isPlainName(id) {
		j.Target.Env = environ.Set(j.Target.Env, facts.SessionVar, id)
	}
	if event, _ := facts.Event(agent.EventOf(a, &j.Call)); !event.GetsEnvFile {
		return j, done, nil
	}
	dir, err := os.MkdirTemp("", "hookcap-session-")
	if err != nil {
		return j, done, fmt.Errorf("there is no place for the hook's %s: %w", facts.EnvFileVar, err)
	}
	file, err := filepath.Abs(filepath.Join(dir, "env.sh")) // the hook may run in another folder
	j.Target.Env = environ.Set(j.Target.Env, facts.EnvFileVar, file)
	return j, func() { _ = os.RemoveAll(dir) }, err
}
