package trial

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/world"
	"hookcap/replay"
)

// A Planner turns calls into jobs.
//
// The user's own capture is run as it was, with the same command, folder and recorded
// variables. A stranger's gives only its payload, its encoding settings, its place in the
// project and, with the user's consent, its command. Both get the settings' variables of today.
type Planner struct {
	Project home.Project
	Own     bool // the calls come from hookcap's own folder
	// ProjectLog is set for the project's own log. A folder in it that still exists has not moved, though it may be another worktree.
	ProjectLog bool
	Key        world.Key     // of their log, if it has one
	Program    []string      // runs in place of each call's command
	Hook       string        // a bare payload goes only to the hooks whose command contains this
	Timeout    time.Duration // replaces each hook's own
	Exact      bool          // no job is given a second attempt with rebased paths
	// Env, if it is set, makes the planner stand for another user. That one has this
	// environment, and no settings but the project's.
	Env []string
	// Note is told, once each, of the ways in which a job departs from its call.
	Note func(message string)

	configs map[configKey]*settings.Config
	routes  map[string]Job // keyed by the parts of a call that decide how it is run
	noted   map[string]bool
}

// Jobs returns the job that repeats each call. For a bare payload, which has no
// command, it returns one for each of the project's hooks that would get it.
func (p *Planner) Jobs(calls ...*diagnose.Analysis) (jobs []Job, err error) {
	for _, c := range calls {
		if len(p.Program) == 0 && history.PayloadOnly(c.Call) {
			jobs = append(jobs, p.configured(c.Call)...)
			continue
		}
		if len(p.Program) == 0 && c.Command.Text == "" && len(c.Command.Args) == 0 {
			return nil, fmt.Errorf("the capture has lost the command of call %s; name the hook: -- PROGRAM [ARG...]", history.ShortID(c.ID))
		}
		jobs = append(jobs, p.Repeat(c))
	}
	if len(jobs) == 0 {
		return nil, ErrNoHook
	}
	return jobs, nil
}

// Repeat returns the job that runs a call's own command, or the Program. It works a route out
// once for all the calls that share it, which in a long log is most.
func (p *Planner) Repeat(c *diagnose.Analysis) Job {
	x := &c.Context
	key := fmt.Sprintf("%q %q %q %v %v %t", []string{c.Host, c.Event, c.Command.Text, x.Dir, x.OS}, c.Command.Args, x.Env, world.PlacesOf(c.Call), c.Hook, c.Redacted)
	job, known := p.routes[key]
	if !known {
		if p.routes == nil || len(p.routes) == 1024 {
			p.routes = map[string]Job{}
		}
		job = p.route(c)
		p.routes[key] = job
	}
	job.Recorded, job.Call, job.Target.Timeout = c, *c.Call, cmp.Or(p.Timeout, timeout(c.Call))
	job.Target.Command.Args = slices.Clone(job.Target.Command.Args)
	return job
}

// route returns how a recorded call is run here, and how it is run with its paths rebased.
func (p *Planner) route(c *diagnose.Analysis) Job {
	site := p.locate(c)
	job := p.job(c, site)
	job.Stranger = !p.Own && len(p.Program) == 0
	job.Target.Command = p.command(c, site, job.Target.Dir, nil)
	if c.Redacted && site.entry == nil && len(p.Program) == 0 && c.World != nil && len(world.Observe(job.Scene(), "").Scripts) < len(c.World.Scripts) {
		job.unfit, job.Stranger = errMasked, false
	}
	if p.ProjectLog && len(p.Program) == 0 {
		p.noteOutdated(c, job)
	}
	if site.lost {
		p.notef("%s is gone, so its calls run in %s", c.Context.Dir, site.dir)
	}
	if p.Exact || history.PayloadOnly(c.Call) || site.moves.Real() == nil {
		return job
	}
	moved := &elsewhere{moves: site.moves, target: job.Target, only: site.gone}
	moved.target.Dir = site.dir
	moved.target.Command = p.command(c, site, site.dir, site.moves)
	for name, value := range c.Context.Env {
		if environ.Get(job.Target.Env, name) == value && name != "PATH" {
			moved.target.Env = environ.Set(moved.target.Env, name, site.moves.Path(value))
		}
	}
	job.elsewhere = moved
	return job
}

// command returns what runs in dir for a recorded call.
func (p *Planner) command(c *diagnose.Analysis, site site, dir string, moves world.Moves) capture.Command {
	command := c.Command
	switch {
	case len(p.Program) > 0:
		return capture.Command{Args: p.program(dir)}
	case command.Text == "" && len(command.Args) == 0:
		return command
	case c.Redacted && site.entry != nil:
		command, moves = p.commandOf(c.Agent, site.entry), nil
	case p.atHome(c) && moves == nil && len(command.Args) > 0:
		return command
	}
	recordedShell := ""
	if len(c.Command.Args) > 0 {
		recordedShell = c.Command.Args[0]
	}
	if c.Context.OS == "windows" && runtime.GOOS != "windows" {
		return p.fromWindows(c.Agent, c.Context.HostVersion, command, recordedShell, moves)
	}
	if command.Text == "" {
		return capture.Command{Args: mapped(command.Args, moves.Path)}
	}
	// The text is what the user is shown, so the file's own Args must not run.
	field := ""
	if shell.IsPowerShell(recordedShell) {
		field = shell.PowerShell
	}
	text := moves.Shell(command.Text, field != "")
	return capture.Command{Text: text, Args: c.Agent.Argv(field, text, c.Agent.Facts().As(c.Context.HostVersion)...)}
}

func mapped(words []string, change func(string) string) (changed []string) {
	for _, word := range words {
		changed = append(changed, change(word))
	}
	return changed
}

var errMasked = errors.New("the command is masked, and no hook of this project or its plugins fits it; name one: -- PROGRAM [ARG...]")

// ErrNoHook means that no payload had a hook to run on.
var ErrNoHook = errors.New("no hook of this project matches these payloads; name one: -- PROGRAM [ARG...]")

// atHome reports whether c was recorded by this user on this kind of machine.
func (p *Planner) atHome(c *diagnose.Analysis) bool { return p.Own && c.Context.OS == runtime.GOOS }

func (p *Planner) environ() []string {
	if p.Env != nil {
		return p.Env
	}
	return os.Environ()
}

// job returns a Job that lacks only its command.
func (p *Planner) job(c *diagnose.Analysis, site site) Job {
	target := replay.Target{Dir: site.dir, Env: p.environ(), Timeout: cmp.Or(p.Timeout, timeout(c.Call))}
	facts, names, project := c.Agent.Facts(), environ.Encoding, site.project
	for _, name := range facts.Variables {
		if facts.NamesProject(name) {
			target.Env = environ.Set(target.Env, name, site.project)
		}
	}
	if p.atHome(c) {
		if names = slices.Concat(names, agents.Variables()); files.IsDir(c.Context.Dir) {
			target.Dir = c.Context.Dir
		}
		if recorded := world.PlacesOf(c.Call).Project; files.IsDir(recorded) && c.Context.Project != "" {
			project = recorded
		}
	}
	for _, name := range names {
		value, recorded := c.Context.Env[name]
		switch {
		case len(c.Context.Env) == 0: // nothing is known of its environment
		case len(p.Program) > 0 && (name == "PATH" || name == "VIRTUAL_ENV"): // the user typed it in this shell
		case recorded && (p.Own || isPlainName(value)):
			target.Env = environ.Set(target.Env, name, value)
		case !facts.NamesProject(name):
			target.Env = environ.Unset(target.Env, name)
		}
	}
	for _, name := range facts.PluginRootVars {
		if c.Context.Env[name] != "" && site.plugin != "" && !p.atHome(c) {
			target.Env = environ.Set(target.Env, name, site.plugin)
		}
	}
	job := Job{Recorded: c, Call: *c.Call, Target: target, project: project, key: p.Key, lost: site.lost, named: len(p.Program) > 0}
	prefix := ""
	if prefixer, ok := c.Agent.(agent.Prefixer); ok {
		prefix, _ = prefixer.Prefix()
	}
	for _, file := range p.configIn(c.Agent, project).Files {
		for name, value := range file.Env {
			if !file.Dropped && name != prefix && (len(p.Program) == 0 || name != "PATH") {
				job.Target.Env, job.configured = environ.Set(job.Target.Env, name, value), append(job.configured, name)
			}
		}
	}
	for _, variable := range p.entryEnv(c, site, project) {
		name, value, _ := strings.Cut(variable, "=")
		if recorded := p.atHome(c) && c.Context.Env[name] != "" && slices.Contains(facts.Variables, name); !recorded {
			job.Target.Env, job.configured = environ.Set(job.Target.Env, name, value), append(job.configured, name)
		}
	}
	return job
}

// isPlainName keeps a stranger from pointing a variable at a file.
func isPlainName(value string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.:@-"
	return len(value) <= 64 && strings.Trim(value, allowed) == "" && !strings.Contains(value, "..")
}

// timeout returns the hook's own limit, or else one based on how long the recorded call took.
func timeout(c *capture.Call) time.Duration {
	switch {
	case c.Hook != nil && c.Hook.Timeout > 0:
		return c.Hook.Timeout
	case c.Result.Interrupted != "":
		return max(c.Result.Duration, time.Second)
	case c.Result.Status == capture.Unfinished:
		return 10 * time.Second
	}
	return max(time.Minute, 3*c.Result.Duration)
}

// program returns the user's program, with the paths that were typed relative to
// this folder made to work in dir.
func (p *Planner) program(dir string) []string {
	args := slices.Clone(p.Program)
	for i, arg := range args {
		if filepath.IsAbs(arg) || i == 0 && filepath.Base(arg) == arg {
			continue
		}
		here, err := os.Stat(arg)
		if err != nil || !here.Mode().IsRegular() {
			continue
		}
		if there, err := os.Stat(filepath.Join(dir, arg)); err != nil || !os.SameFile(here, there) {
			args[i], _ = filepath.Abs(arg)
			p.notef("the hook runs in %s, so %s is passed as an absolute path", dir, arg)
		}
	}
	return args
}

func (p *Planner) notef(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if p.Note == nil || p.noted[message] {
		return
	}
	if p.noted == nil {
		p.noted = map[string]bool{}
	}
	p.noted[message] = true
	p.Note(message)
}
