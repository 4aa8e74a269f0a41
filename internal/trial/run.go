// Package trial runs a call again, and says whether it went as expected.
//
// A [Planner] turns a call into a [Job], which is run under any [Condition]. The run
// is analyzed once, into an [Outcome], and held against an [Expectation]:
//
//	first, _ := job.Run(ctx, trial.UTF8())
//	second, _ := job.Run(ctx, trial.CodePage(codepage.CP932))
//	same := trial.Expect(first, trial.SameVerdict).Met(second)
//
// What a hook does is never an error. An error means that it could not be run.
package trial

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/diagnose"
	"hookcap/internal/environ"
	"hookcap/internal/history"
	"hookcap/internal/proc"
	"hookcap/internal/verdict"
	"hookcap/internal/world"
	"hookcap/replay"
)

// A Job is one hook to run on one payload.
type Job struct {
	// Recorded is the call that the job repeats.
	Recorded *diagnose.Analysis
	// Call is what the hook is given. It is the recorded call, unless a Condition has changed it.
	Call   capture.Call
	Target replay.Target
	// Stranger is set when the command comes from a file that may be someone
	// else's. The user must see it and agree before it runs.
	Stranger bool
	// Moves is set when the paths in Call and Target have been rebased.
	Moves world.Moves

	unfit         error      // why it cannot be run
	elsewhere     *elsewhere // nil if no folder has moved
	project       string
	key           world.Key
	configured    []string // the variables that the settings have set
	named         bool     // the user has named the command
	lost          bool     // the recorded folder cannot be found
	anyTranscript bool
	inSession     bool
	encoding      *codepage.Page // nil is as recorded, and the zero Page is UTF-8
}

// A Condition changes one circumstance of a job. With none, a job runs as it was recorded.
type Condition func(*Job)

// Under returns a copy of the job with conditions applied. A later one overrides an earlier one.
func (j Job) Under(conditions ...Condition) Job {
	for _, apply := range conditions {
		apply(&j)
	}
	return j
}

// UTF8 runs the hook as on a machine that has no legacy code page.
func UTF8() Condition { return CodePage(codepage.Page{}) }

// CodePage runs the hook as Windows would with that page.
func CodePage(page codepage.Page) Condition { return func(j *Job) { j.encoding = &page } }

// Payload gives the hook other bytes on stdin.
func Payload(data []byte) Condition {
	return func(j *Job) { j.Call.Stdin.Data, j.Call.Stdin.Size = data, int64(len(data)) }
}

// StdinOpen says whether stdin is left open after the payload.
func StdinOpen(open bool) Condition { return func(j *Job) { j.Call.Result.StdinClosed = !open } }

// Folder starts the hook in another folder.
func Folder(dir string) Condition {
	return func(j *Job) { j.Target.Dir, j.Target.Env = dir, environ.Set(j.Target.Env, "PWD", dir) }
}

// Variable sets a variable of the hook's environment.
func Variable(name, value string) Condition {
	return func(j *Job) { j.Target.Env = environ.Set(j.Target.Env, name, value) }
}

// Command runs another command in the hook's place.
func Command(command capture.Command) Condition { return func(j *Job) { j.Target.Command = command } }

// Entry runs the hook as if its settings entry had an event and a timeout. The verdict needs
// both: a damaged payload names no event, and a stop before the timeout is taken for the user's.
func Entry(event string, timeout time.Duration) Condition {
	return func(j *Job) {
		entry := *cmp.Or(j.Call.Hook, &capture.Definition{})
		entry.Event, entry.Timeout = event, timeout
		j.Call.Hook, j.Target.Timeout = &entry, timeout
	}
}

// Run runs the job once. A recorded code page is emulated if this machine has another.
func (j Job) Run(ctx context.Context, conditions ...Condition) (*Outcome, error) {
	j = j.Under(conditions...)
	if err := j.flaw(); err != nil {
		return nil, err
	}
	live, done, err := j.InSession()
	defer done()
	if err != nil {
		return nil, err
	}
	target, page := live.Target, j.page()
	hook, console := emulate.Run{Args: target.Command.Args, Dir: target.Dir}, j.console(page)
	var session *emulate.Session
	if !page.IsZero() || console != 0 {
		if session, err = emulate.Start(page, target.Env); err != nil {
			return nil, err
		}
		defer session.Close()
		session.SetConsole(ctx, console, hook)
		target.Env = session.Env
	} else if j.encoding != nil {
		target.Env = emulate.Baseline(target.Env)
	}
	call, err := j.withTranscript(func(c *capture.Call) (*capture.Call, error) { return replay.Run(ctx, c, target) })
	if err != nil {
		return nil, err
	}
	x := &call.Context
	x.Project = j.Call.Context.Project
	x.Env, x.EnvNames = environ.Split(live.Target.Env, agents.Variables())
	if session != nil || j.encoding != nil {
		x.CodePage, x.ConsoleCodePage = page.Number, console
	}
	o := Read(diagnose.Analyze(call))
	if o.Job, o.Page = j, page; !page.IsZero() {
		hook.InputIgnored = o.ignoredInput()
		o.Emulation = session.Report(hook)
	}
	return o, nil
}

func (j Job) flaw() error {
	if j.Recorded == nil || j.unfit != nil {
		return j.unfit
	}
	if stdin := j.Recorded.Stdin; !stdin.Whole() && !j.Recorded.Altered {
		return fmt.Errorf("the capture holds only %d of stdin's %d bytes", len(stdin.Data), stdin.Size)
	}
	return history.FlawOf(j.Recorded.Call).Err()
}

// console returns the console's code page to go with a page, or 0 if this machine's own will do.
func (j Job) console(page codepage.Page) int {
	if j.encoding == nil && !page.IsZero() {
		return cmp.Or(j.Call.Context.ConsoleCodePage, page.Number)
	}
	if local, _ := proc.CodePages(); j.encoding != nil && page.IsZero() && local != 0 {
		return emulate.UTF8Console
	}
	return page.Number
}

// page returns the code page to emulate, or the zero Page.
func (j Job) page() codepage.Page {
	if j.encoding != nil {
		return *j.encoding
	}
	if local, _ := proc.CodePages(); local == j.Call.Context.CodePage {
		return codepage.Page{}
	}
	recorded, _ := codepage.ByNumber(j.Call.Context.CodePage)
	return recorded
}

// Acts reports whether the job's hook is there to do something, such as to stage a file or
// send a message, rather than to decide whether the agent may go on.
func (j Job) Acts() bool {
	event, known := j.Recorded.Agent.Facts().Event(j.Recorded.Event)
	return known && !Guards(event)
}

// Guards reports whether an event comes before something that its hooks can refuse.
func Guards(e agent.Event) bool {
	return e.Gate == verdict.GateTool || e.Gate == verdict.GatePermission || e.Gate == verdict.GatePrompt
}
