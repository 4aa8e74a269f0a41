package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/trial"
	"hookcap/internal/world"
)

// A recipient stands in for whoever gets an export. It has the project at another path, a
// home of its own, and this machine's programs, but none of the sender's variables.
type recipient struct {
	dir, home   string
	project     home.Project
	sender      *trial.Planner
	moves       world.Moves // from the sender's folders to its own
	planner     *trial.Planner
	plugin      string // the sender's folder of the plugin that the planner is set up for
	uncommitted bool
}

// systemVariables are those that any user of this machine has.
var systemVariables = []string{
	"PATH", "PATHEXT", "SHELL", "TMPDIR", "TEMP", "TMP", "TZ", "USER", "LOGNAME", "LD_LIBRARY_PATH",
	"SystemRoot", "SystemDrive", "ComSpec", "ProgramFiles", "ProgramFiles(x86)", "ProgramData",
}

// setUp copies the sender's project into an empty folder.
func (r *recipient) setUp(ctx context.Context, dir string) error {
	sender := r.sender
	r.dir, r.home = dir, filepath.Join(files.FollowLinks(dir), "user")
	root := filepath.Join(files.FollowLinks(dir), "checkout")
	r.moves = r.moves.Add(sender.Project.Root, root).Add(os.Getenv(world.HomeVar()), r.home)
	r.project = home.Project{Root: root, Dir: r.moves.Path(sender.Project.Dir)}
	var err error
	for _, name := range agents.Names() { // whoever uses an agent has its folder, and hooks keep their logs there
		err = errors.Join(err, os.MkdirAll(filepath.Join(r.home, "."+name), 0o700))
	}
	work, _ := git(ctx, sender.Project.Root, "--no-optional-locks", "status", "--porcelain") // without a repository nothing is committed, or expected to be
	r.uncommitted = len(work) > 0
	return errors.Join(err, checkOut(ctx, sender.Project.Root, root))
}

// outside returns the scripts of a job that are in neither the project nor the hook's plugin.
func (r *recipient) outside(job trial.Job) (paths []string) {
	for _, script := range world.Observe(job.Scene(), "").Scripts {
		if path := files.FollowLinks(script.Path); !files.Within(r.sender.Project.Root, path) && (r.plugin == "" || !files.Within(files.FollowLinks(r.plugin), path)) {
			paths = append(paths, path)
		}
	}
	return paths
}

// furnish gives the recipient its own copy of a hook that lives in a plugin or in the sender's home.
func (r *recipient) furnish(job trial.Job) error {
	scene, variables, plugin := job.Scene(), job.Recorded.Agent.Facts().PluginRootVars, ""
	for _, name := range variables {
		plugin = cmp.Or(plugin, environ.Get(scene.Env, name))
	}
	if plugin != "" && !files.Within(r.sender.Project.Root, plugin) && !slices.ContainsFunc(r.moves, func(m world.Move) bool { return m.From == plugin }) {
		copied := filepath.Join(filepath.Dir(r.home), fmt.Sprint("plugin", len(r.moves)))
		if r.moves = r.moves.Add(plugin, copied); files.Exists(plugin) {
			if err := copyFiles(plugin, copied, walk(plugin, ".", r.dir)); err != nil {
				return err
			}
		}
	}
	for _, script := range world.Observe(scene, "").Scripts {
		if copied := r.moves.Path(script.Path); files.Within(r.home, copied) && !files.Exists(copied) {
			// The scripts beside it may be its parts. Nothing else of the home is copied.
			for _, path := range files.In(filepath.Dir(script.Path)) {
				if path != script.Path && !world.IsScript(path) {
					continue
				}
				if err := copyFile(path, filepath.Join(filepath.Dir(copied), filepath.Base(path))); err != nil {
					return err
				}
			}
		}
	}
	if r.planner != nil && plugin == r.plugin {
		return nil
	}
	env := []string{world.HomeVar() + "=" + r.home}
	for _, name := range slices.Concat(systemVariables, environ.Encoding) {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	if plugin != "" {
		env = append(env, variables[0]+"="+r.moves.Path(plugin))
	}
	r.plugin, r.planner = plugin, &trial.Planner{Project: r.project, Timeout: r.sender.Timeout, Env: env}
	return nil
}

// attempts returns the runs that hookcap replay would try for a call, and whether it has to be told which hook to run.
// Only the hook that the sender has agreed to ever runs.
func (r *recipient) attempts(bug *Bug, c *capture.Call, page codepage.Page) (attempts []trial.Job, named bool) {
	job := r.planner.Repeat(diagnose.Analyze(c))
	entry := r.planner.EntryOf(bug.job.Recorded)
	// Settings that spell out the sender's folders work here, and on no recipient's machine.
	usable := entry != nil && r.moves.Path(entry.String()) == entry.String()
	if named = len(r.sender.Program) > 0 || !usable || !sameEntry(entry, r.planner.EntryOf(job.Recorded)); named {
		job = job.Instead(r.command(bug.job))
	}
	for _, attempt := range job.Attempts(page) {
		attempt.Call.Context.CodePage = bug.Page.Number
		attempts = append(attempts, attempt.Under(trial.NoTranscript()))
	}
	return attempts, named
}

func sameEntry(a, b *settings.Hook) bool {
	return b != nil && a.File.Path == b.File.Path && a.Line == b.Line && a.String() == b.String()
}

// command returns the sender's command with the recipient's paths.
func (r *recipient) command(job trial.Job) capture.Command {
	command := job.Target.Command
	moved := capture.Command{Text: r.moves.Shell(command.Text, shell.IsPowerShell(command.Args[0]))}
	for _, arg := range command.Args {
		switch {
		case command.Text != "" && strings.Contains(arg, command.Text):
			arg = strings.Replace(arg, command.Text, moved.Text, 1)
		case len(moved.Args) > 0 || files.Exists(r.moves.Path(arg)): // an interpreter that is installed in the sender's home stays
			arg = r.moves.Path(arg)
		}
		moved.Args = append(moved.Args, arg)
	}
	return moved
}
