// Package trial decides how a recorded call is run on this machine, runs it, and
// judges the result.
//
// The user's own capture is run as it was: same command, folder and recorded
// variables. A stranger's gives only its payload, its encoding settings and, with
// the user's consent, its command.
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
	"hookcap/internal/environ"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/replay"
)

// A Planner turns calls into jobs.
type Planner struct {
	Project home.Project
	Own     bool          // the calls come from hookcap's own folder
	Program []string      // runs in place of each call's command
	Timeout time.Duration // replaces each hook's own
	// Note is told, once each, of the ways in which a job departs from its call.
	Note func(message string)

	configs map[*host.Host]*settings.Config
	noted   map[string]bool
}

// A Job is one hook to run on one call's payload. Copy and change it at will.
type Job struct {
	Call   *capture.Call
	Target replay.Target
	// Stranger is set when the command comes from a file that may be someone
	// else's. The user must see it and agree before it runs.
	Stranger bool
}

// Jobs returns the job that repeats a call. For a bare payload, which has no
// command, it returns one for each of the project's hooks that would get it.
func (p *Planner) Jobs(c *capture.Call) ([]Job, error) {
	job := p.job(c)
	switch {
	case len(p.Program) > 0:
		job.Target.Command.Args = p.program(job.Target.Dir)
	case history.PayloadOnly(c):
		return p.configured(c), nil
	case c.Command.Text == "" && len(c.Command.Args) == 0:
		return nil, fmt.Errorf("the capture has lost the command of call %s; name the hook: -- PROGRAM [ARG...]", history.ShortID(c.ID))
	case p.atHome(c) && len(c.Command.Args) > 0 || c.Command.Text == "":
		job.Target.Command, job.Stranger = c.Command, !p.Own
	default:
		// The text is what the user is shown, so the file's own Args must not run.
		field := ""
		if len(c.Command.Args) > 0 && shell.IsPowerShell(c.Command.Args[0]) {
			field = shell.PowerShell
		}
		job.Target.Command = capture.Command{Text: c.Command.Text, Args: shell.Argv(host.NamedOrDefault(c.Host), field, c.Command.Text)}
		job.Stranger = !p.Own
	}
	return []Job{job}, nil
}

// ErrNoHook means that no payload had a hook to run on.
var ErrNoHook = errors.New("no hook of this project matches these payloads; name one: -- PROGRAM [ARG...]")

func (p *Planner) configured(c *capture.Call) []Job {
	var jobs []Job
	for _, h := range host.All() {
		// The built-in payloads are meant for any agent's hooks.
		if h.Name != c.Host && c.Context.CodePage == 0 {
			continue
		}
		for _, hook := range p.Config(h).Live() {
			if hook.IsCommand() && p.fires(h, hook, c) {
				jobs = append(jobs, p.ForHook(c, h, hook))
			}
		}
	}
	return jobs
}

// fires reports whether h might run a hook for a payload. One that names no event is taken for PreToolUse.
func (p *Planner) fires(h *host.Host, hook *settings.Hook, c *capture.Call) bool {
	about := history.About(c)
	event, _ := h.Event(cmp.Or(about.Event, "PreToolUse"))
	if hook.Event != event.Name {
		return false
	}
	matches, _ := h.Matcher(event.Name, hook.Matcher).Match(host.Field(c.Stdin.Data, event.Subject))
	condition, _ := h.If(hook.If, event.Name, about.Tool, c.Stdin.Data, p.Project.Dir)
	return matches && condition != host.No
}

// Config returns what a host reads in the project.
func (p *Planner) Config(h *host.Host) *settings.Config {
	if p.configs[h] == nil {
		if p.configs == nil {
			p.configs = map[*host.Host]*settings.Config{}
		}
		p.configs[h] = settings.Load(h, p.Project)
	}
	return p.configs[h]
}

// ForHook returns the job that gives a call's payload to a configured hook, as h would.
func (p *Planner) ForHook(c *capture.Call, h *host.Host, hook *settings.Hook) Job {
	addressed := *c
	addressed.Host, addressed.Hook = h.Name, hook.Definition()
	job := p.job(&addressed)
	target := &job.Target
	for _, file := range p.Config(h).Files {
		for name, value := range file.Env {
			if !file.Dropped && name != h.PrefixVar {
				target.Env = environ.Set(target.Env, name, value)
			}
		}
	}
	if root := hook.File.PluginRoot; root != "" {
		target.Env = environ.Set(environ.Set(target.Env, "CLAUDE_PLUGIN_ROOT", root), "PLUGIN_ROOT", root)
	}
	if text := hook.CommandOn(runtime.GOOS); hook.Args == nil {
		target.Command = capture.Command{Text: text, Args: shell.Argv(h, hook.Shell, text)}
		return job
	}
	placeholders := strings.NewReplacer("${"+h.ProjectDirVar+"}", p.Project.Dir, "${CLAUDE_PLUGIN_ROOT}", hook.File.PluginRoot)
	for _, arg := range append([]string{hook.Command}, hook.Args...) {
		target.Command.Args = append(target.Command.Args, placeholders.Replace(arg))
	}
	return job
}

// atHome reports whether c was recorded by this user on this kind of machine.
func (p *Planner) atHome(c *capture.Call) bool { return p.Own && c.Context.OS == runtime.GOOS }

// job returns a Job that lacks only its command.
func (p *Planner) job(c *capture.Call) Job {
	target := replay.Target{Dir: p.Project.Dir, Env: os.Environ(), Timeout: cmp.Or(p.Timeout, timeout(c))}
	if name := host.NamedOrDefault(c.Host).ProjectDirVar; name != "" {
		target.Env = environ.Set(target.Env, name, p.Project.Dir)
	}
	names := environ.Encoding
	if p.atHome(c) {
		names = slices.Concat(names, environ.Setting)
		if info, err := os.Stat(c.Context.Dir); err == nil && info.IsDir() {
			target.Dir = c.Context.Dir
		} else {
			p.notef("%s is gone, so its calls run in %s", c.Context.Dir, target.Dir)
		}
	}
	for _, name := range names {
		value, recorded := c.Context.Env[name]
		switch {
		case len(c.Context.Env) == 0: // nothing is known of its environment
		case len(p.Program) > 0 && (name == "PATH" || name == "VIRTUAL_ENV"): // the user typed it in this shell
		case recorded && (p.Own || isLocaleName(value)):
			target.Env = environ.Set(target.Env, name, value)
		case name != host.NamedOrDefault(c.Host).ProjectDirVar:
			target.Env = environ.Unset(target.Env, name)
		}
	}
	return Job{Call: c, Target: target}
}

// isLocaleName keeps a stranger from pointing a locale variable at a file.
func isLocaleName(value string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.:@-"
	return len(value) <= 64 && strings.Trim(value, allowed) == "" && !strings.Contains(value, "..")
}

// timeout is the hook's own limit, or else one that suits how the call went.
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
