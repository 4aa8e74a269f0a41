// Package trace runs a hook under a tracer for bash and sh, Python or Node, with no edit
// to its files. Each tracer gets in through the environment, from a folder that is removed afterwards.
package trace

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/diagnose/script"
	steps "hookcap/internal/diagnose/trace"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/trial"
)

//go:embed bashenv.sh sh.sh standin.sh sitecustomize.py preload.cjs
var tracers embed.FS

// A session serves one traced run.
type session struct {
	dir string
	run steps.Run
	// program is the hook's source, as far as it can be found without running it.
	program script.Program
	path    string
}

// Run runs a job under the tracers. The outcome shows the hook's own command and environment.
func Run(ctx context.Context, job trial.Job) (*trial.Outcome, *steps.Trace, error) {
	dir, err := os.MkdirTemp("", "hookcap-trace-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil { // the hook may run in another folder
		return nil, nil, err
	}
	job, done, err := job.InSession()
	defer done()
	if err != nil {
		return nil, nil, err
	}
	s := newSession(dir, job)
	if err := s.install(); err != nil {
		return nil, nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go s.watchSize(ctx, stop)
	o, err := job.Run(ctx, s.condition)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, nil, err
	}
	call := *o.Call
	call.Command = job.Target.Command
	call.Context.Env, call.Context.EnvNames = environ.Split(job.Target.Env, agents.Variables())
	o.Analysis = diagnose.Analyze(&call)
	return o, s.read(), nil
}

func newSession(dir string, job trial.Job) *session {
	env, command := job.Target.Env, job.Target.Command
	s := &session{dir: dir, path: environ.Get(env, "PATH")}
	s.run = steps.Run{Payload: job.Call.Stdin.Data, Own: s.isOwn}
	s.run.Setting = script.Setting{Disk: &script.Disk{}, Dir: job.Target.Dir, Vars: func(name string) (string, bool) {
		if name == script.RepositoryRoot {
			return job.Call.Context.Project, job.Call.Context.Project != ""
		}
		return environ.Get(env, name), environ.Get(env, name) != ""
	}}
	switch {
	case command.Text == "":
		s.run.Command = script.ReadExec(command.Args, s.run.Setting.Vars)
	case shell.IsPowerShell(command.Args[0]):
		s.run.Command = script.ReadPowerShell(command.Text, s.run.Setting.Vars)
	default:
		s.run.Command = script.ReadPOSIX(command.Text, s.run.Setting.Vars)
	}
	s.program = s.run.Setting.Follow(s.run.Command)
	return s
}

// bash returns the path of the bash that can stand in for sh, or "".
func (s *session) bash() string {
	if runtime.GOOS == "windows" { // where sh is bash already
		return ""
	}
	return s.run.Setting.Disk.Program("/bin:/usr/bin:"+s.path, "bash")
}

func (s *session) install() error {
	names := map[string]string{"bashenv.sh": "bashenv.sh", "sitecustomize.py": "sitecustomize.py", "preload.cjs": "preload.cjs"}
	if s.bash() != "" {
		names["sh/sh"], names["standin.sh"] = "sh.sh", "standin.sh"
		for _, name := range s.programs() {
			names["bin/"+name] = "standin.sh"
		}
	}
	err := errors.Join(os.Mkdir(s.file("sh"), 0o700), os.Mkdir(s.file("bin"), 0o700), os.WriteFile(s.file("records"), nil, 0o600),
		os.WriteFile(s.file("functions.sh"), s.functions(), 0o600))
	for name, tracer := range names {
		text, _ := tracers.ReadFile(tracer) // it is embedded
		err = errors.Join(err, os.WriteFile(s.file(name), text, 0o700))
	}
	return err
}

func (s *session) file(name string) string { return filepath.Join(s.dir, name) }

// standIns returns the folders that go before the hook's PATH.
func (s *session) standIns() string { return s.file("sh") + ":" + s.file("bin") }

// condition is the [trial.Condition] of being traced.
func (s *session) condition(j *trial.Job) {
	env := j.Target.Env
	before := func(name, separator, value string) {
		env = environ.Set(env, name, strings.TrimSuffix(value+separator+environ.Get(env, name), separator))
	}
	before("PYTHONPATH", string(os.PathListSeparator), s.dir)
	before("NODE_OPTIONS", " ", "--require "+settings.Quote(s.file("preload.cjs")))
	for name, value := range map[string]string{
		"HOOKCAP_TRACE": filepath.ToSlash(s.dir), "BASH_ENV": filepath.ToSlash(s.file("bashenv.sh")), "HOOKCAP_TRACE_BASH_ENV": environ.Get(env, "BASH_ENV"),
		"HOOKCAP_TRACE_BASH": s.bash(), "HOOKCAP_TRACE_KEY": j.Recorded.Payload.Fields.Event,
	} {
		env = environ.Set(env, name, value)
	}
	if s.bash() != "" {
		before("PATH", ":", s.standIns())
		j.Target.Command = s.underBash(j.Target.Command)
	}
	j.Target.Env = env
}

// underBash returns the command with bash in the place of sh: as its shell, and for the scripts whose #! line names sh.
func (s *session) underBash(c capture.Command) capture.Command {
	c.Args = slices.Clone(c.Args)
	var changes []settings.Splice
	for _, st := range s.run.Command.Steps {
		src := s.run.Setting.ScriptOf(st)
		if !st.Direct() || src == nil || !isSh(src.Shebang()) || !files.Runnable(src.Path) || strings.HasSuffix(src.Head, "\r") {
			continue
		}
		_, options, _ := strings.Cut(src.Head, src.Shebang())
		starter := append([]string{s.file("sh/sh")}, strings.Fields(options)...)
		if c.Text == "" && st.Program.Start == 0 {
			return capture.Command{Args: append(starter, c.Args...)}
		}
		changes = append(changes, settings.Splice{Start: st.Program.Start, End: st.Program.Start, Text: shell.Join(starter...) + " "})
	}
	if last := len(c.Args) - 1; c.Args[last] == c.Text && s.run.Command.Form == script.POSIXForm {
		c.Args[last] = string(settings.Apply([]byte(c.Text), changes...))
	}
	if isSh(c.Args[0]) {
		c.Args[0] = s.file("sh/sh")
	} else if phrase.BaseName(c.Args[0]) == "bash" { // which takes a socket for a remote login, and reads .bashrc in place of BASH_ENV
		c.Args = slices.Insert(c.Args, 1, "--norc")
	}
	return c
}

func isSh(program string) bool { return phrase.Listed("sh dash", phrase.BaseName(program)) }

// isOwn tells the hook's scripts from those of installed tools.
func (s *session) isOwn(path string) bool {
	if slices.ContainsFunc(s.program.Sources, func(src *script.Source) bool { return src.Path == path }) {
		return true
	}
	return !files.Within(s.dir, path) && !slices.Contains(filepath.SplitList(s.path), filepath.Dir(path)) &&
		!phrase.ContainsAny(filepath.ToSlash(path), "/node_modules/", "/libexec/", "/.pyenv/", "/.nvm/", "/.asdf/", "/usr/", "/etc/")
}

const (
	maxRecords = 32 << 20  // the bytes of a trace that are read
	maxOnDisk  = 128 << 20 // the bytes at which the run is ended
)

// watchSize ends a run whose trace would fill the disk, as that of an endless loop does.
func (s *session) watchSize(ctx context.Context, stop context.CancelCauseFunc) {
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if info, err := os.Stat(s.file("records")); err == nil && info.Size() > maxOnDisk {
				stop(errors.New("its trace grew past " + phrase.Size(maxOnDisk)))
			}
		}
	}
}

func (s *session) read() *steps.Trace {
	var records []byte
	if file, err := os.Open(s.file("records")); err == nil {
		records, _ = io.ReadAll(io.LimitReader(file, maxRecords)) // a part is a trace too, and the gap says so
		_ = file.Close()
	}
	// The hook's PATH is shown as it is without the tracers.
	records = bytes.ReplaceAll(records, []byte(s.standIns()+":"), nil)
	t := s.run.Read(trial.TranscriptCopy.Regexp().ReplaceAll(records, nil))
	if len(records) == maxRecords {
		t.Gaps = append(t.Gaps, "all that came after the first "+phrase.Size(maxRecords)+" of the trace")
	}
	if hidden, _ := files.Read(s.file("stderr")); len(hidden) > 0 {
		t.Events = append(t.Events, steps.Event{Kind: steps.Error, Text: strings.TrimSpace(string(hidden))})
	}
	t.Gaps = append(t.Gaps, s.untraced(t)...)
	return t
}

// untraced returns the scripts that the hook started, and of which the trace has no line.
func (s *session) untraced(t *steps.Trace) (paths []string) {
	for _, e := range t.Of(steps.Step) {
		src := s.run.Setting.ScriptOf(script.StepOf(e.Args))
		if src != nil && src.Info != nil && !files.Within(s.dir, src.Path) && !slices.Contains(paths, src.Path) && !t.HasLineOf(src.Path) && !t.HasLineOf(files.FollowLinks(src.Path)) {
			paths = append(paths, src.Path)
		}
	}
	return paths
}
