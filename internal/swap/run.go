package swap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/proc"
	"hookcap/internal/settings"
)

// A Run is how to start an agent with its hooks captured for that launch alone, and what
// will come of it. None of the agent's files is edited.
type Run struct {
	agent.Launch
	Agent   agent.Agent
	Log     string
	Release string // of the agent; "" if it was not asked, or did not tell

	program string
}

// NewRun plans the launch of a program, given by name or by path, with the user's
// arguments. If a is nil, the program's name tells which agent it is.
func NewRun(a agent.Agent, name string, args []string, observe bool) (*Run, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("cannot start %q: %w; install it, or give its path", name, errors.Unwrap(err))
	}
	if a = cmp.Or(a, agents.OfProgram(program)); a == nil {
		return nil, fmt.Errorf("cannot tell which agent %q is; put --host %s before it", name, strings.Join(agents.Names(), " or --host "))
	}
	launcher, ok := a.(agent.Launcher)
	if !ok {
		return nil, fmt.Errorf("%s cannot be captured for one launch; use hookcap on --host %s", a.Facts().Title, a.Facts().Name)
	}
	// An agent asks the system for its folder, and so never sees a link in it.
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the current folder: %w", err)
	}
	r := &Run{Launch: agent.Launch{Dir: dir, Args: args, Observe: observe}, Agent: a, program: program}
	var project home.Project
	r.Open = func(dir string) (_ home.Project, err error) {
		project, err = agents.Project(dir)
		project.Dir, r.Log = dir, project.Log()
		return project, err
	}
	r.Version = func() string { return versionOf(a, program) }
	r.Keep = func(start agent.Start) string {
		content, _ := json.Marshal(start, jsontext.AllowInvalidUTF8(true)) // text cannot fail otherwise
		path := filepath.Join(project.State, "launch-"+shortHash(string(content))+".json")
		r.Release = start.Version
		// A hook that cannot be recorded still runs, and so must the agent.
		if files.WriteOwn(path, content, 0o600) != nil {
			return ""
		}
		return path
	}
	r.Shim = func(c *settings.Config, s agent.Shim) (string, error) { return prefixOf(a).launchShim(c, s) }
	r.Install = func(name string, start agent.Start, script func(agent.Shim) string) (string, string) {
		return installScript(project, name, r.Keep(start), script)
	}
	if err = launcher.Launch(&r.Launch); err == nil && observe && r.Observed == nil {
		err = fmt.Errorf("%s cannot be given a hook for one launch here, so no event can be observed; leave out --observe", a.Facts().Title)
	}
	return r, err
}

// versionOf asks a program for its release, if it is the agent itself. A launcher of the user's
// own may not pass the question on, and might start a session.
func versionOf(a agent.Agent, program string) string {
	if agents.OfProgram(program) != a {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	ask := exec.CommandContext(ctx, program, "--version")
	ask.WaitDelay = time.Second
	answer, _ := ask.Output()
	for word := range strings.FieldsSeq(string(answer)) {
		if agent.Older("0.0.0", word) {
			return word
		}
	}
	return ""
}

// Start runs the agent in hookcap's place, so that the terminal, the signals and the exit
// status are its own. On Unix it returns only if the agent cannot be started.
func (r *Run) Start() (status int, err error) {
	env := os.Environ()
	for _, variable := range r.Env {
		name, value, _ := strings.Cut(variable, "=")
		env = environ.Set(env, name, value)
	}
	exit, err := proc.Launch(append([]string{r.program}, r.Args...), env)
	if err != nil {
		return 0, fmt.Errorf("cannot start %s: %w", r.program, cmp.Or(errors.Unwrap(err), err))
	}
	return exit.Code, nil
}
