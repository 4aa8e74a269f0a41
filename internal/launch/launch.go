// Package launch starts an agent with its hooks captured for that launch alone.
//
// It works through the agent's arguments and environment, and edits none of the
// agent's files. A hook that would not have run does not run; one that would runs
// once, captured or not.
package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/settings"
)

// A Plan is how to start an agent, and what will come of it.
type Plan struct {
	Host     *host.Host
	Log      string
	Captured int
	Missed   []Miss

	program string
	args    []string
	env     []string // settings to add to the environment
}

// A Miss is a configured hook that will not be captured.
type Miss struct {
	Hook   *settings.Hook
	Reason string
}

// New plans the launch of agent, a name or a path, with the user's arguments.
// If h is nil, the agent's name tells which host it is.
func New(h *host.Host, agent string, args []string) (*Plan, error) {
	program, err := exec.LookPath(agent)
	if err != nil {
		return nil, fmt.Errorf("cannot start %q: %w; install it, or give its path", agent, errors.Unwrap(err))
	}
	if h == nil {
		if h = identify(program); h == nil {
			return nil, fmt.Errorf("cannot tell which agent %q is; put --host %s or --host %s before it", agent, host.Claude.Name, host.Codex.Name)
		}
	}
	// An agent asks the system for its folder, and so never sees a link in it.
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the current folder: %w", err)
	}
	p := &Plan{Host: h, program: program, args: args}
	if h.PrefixVar != "" {
		return p, p.usePrefix(dir)
	}
	return p, p.useFlags(dir)
}

// identify goes by the program's name, and then by where its link leads.
func identify(program string) *host.Host {
	target, _ := filepath.EvalSymlinks(program)
	for _, name := range []string{filepath.Base(program), filepath.Base(target)} {
		for _, h := range host.All() {
			if strings.Contains(strings.ToLower(name), h.Name) {
				return h
			}
		}
	}
	return nil
}

// findProject returns the project of an agent that starts in dir.
func (p *Plan) findProject(dir string) (home.Project, error) {
	project, err := home.Find(dir)
	project.Dir, p.Log = dir, project.Log()
	return project, err
}

// account counts a hook as captured, unless it does not run or obstacle says why
// it cannot be. It returns whether capturing it is up to this launch.
func (p *Plan) account(h *settings.Hook, obstacle string) bool {
	switch {
	case h.Off == settings.Duplicate: // its twin is accounted for
	case h.Off == settings.Untrusted:
		p.Missed = append(p.Missed, Miss{h, "will not run: " + h.Trust.Explain()})
	case !h.Live():
		p.Missed = append(p.Missed, Miss{h, "will not run: " + string(h.Off)})
	case h.Wrapped:
		p.Captured++
	case !h.IsCommand():
		p.Missed = append(p.Missed, Miss{h, "runs uncaptured: it is not a command"})
	case obstacle != "":
		p.Missed = append(p.Missed, Miss{h, "runs uncaptured: " + obstacle})
	default:
		p.Captured++
		return true
	}
	return false
}
