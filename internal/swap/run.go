package swap

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/home"
	"hookcap/internal/swap/start"
)

// A Run is how to start an agent with its hooks captured for that launch alone, and what
// will come of it. None of the agent's files is edited.
type Run struct {
	agent.Launch
	Agent agent.Agent
	Log   string

	program string
}

// NewRun plans the launch of a program, given by name or by path, with the user's
// arguments. If a is nil, the program's name tells which agent it is.
func NewRun(a agent.Agent, name string, args []string) (*Run, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("cannot start %q: %w; install it, or give its path", name, errors.Unwrap(err))
	}
	if a = cmp.Or(a, agents.OfProgram(program)); a == nil {
		return nil, fmt.Errorf("cannot tell which agent %q is; put --host %s before it", name, strings.Join(agents.Names(), " or --host "))
	}
	launcher, ok := a.(agent.Launcher)
	if !ok {
		return nil, fmt.Errorf("%s cannot be captured for one launch; use hookcap on", a.Facts().Title)
	}
	// An agent asks the system for its folder, and so never sees a link in it.
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the current folder: %w", err)
	}
	r := &Run{Launch: agent.Launch{Dir: dir, Args: args}, Agent: a, program: program}
	var project home.Project
	r.Open = func(dir string) (_ home.Project, err error) {
		project, err = agents.Project(dir)
		project.Dir, r.Log = dir, project.Log()
		return project, err
	}
	r.Shim = func(earlier string) (string, error) { return prefixOf(a).launchShim(project, earlier) }
	return r, launcher.Launch(&r.Launch)
}

// Start runs the agent and returns its exit status. On Unix it returns only if the agent cannot be started.
func (r *Run) Start() (status int, err error) { return start.Program(r.program, r.Args, r.Env) }
