package trial

import (
	"context"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/proc"
	"hookcap/replay"
)

// A Run is a job's result.
type Run struct {
	*capture.Call
	// Page is the code page that was emulated, if any, and Emulation how far that reached.
	Page      codepage.Page
	Emulation emulate.Report
}

// Faithful reports whether the hook ran under the conditions that were asked for.
func (r Run) Faithful() bool { return r.Page == codepage.Page{} || r.Emulation.Conclusive() }

// Run runs the job as it was recorded, under the recorded code page if this machine has another.
func (j Job) Run(ctx context.Context) (Run, error) {
	local, _ := proc.CodePages()
	if page, known := codepage.ByNumber(j.Call.Context.CodePage); known && page.Number != local {
		return j.RunUnder(ctx, page)
	}
	call, err := replay.Run(ctx, j.Call, j.Target)
	return Run{Call: call}, err
}

// RunUTF8 runs the job as on a machine that has no legacy code page.
func (j Job) RunUTF8(ctx context.Context) (Run, error) {
	j.Target.Env = emulate.Baseline(j.Target.Env)
	call, err := replay.Run(ctx, j.Call, j.Target)
	if err == nil {
		call.Context.CodePage = 0
	}
	return Run{Call: call}, err
}

// RunUnder runs the job as Windows would with the given code page.
func (j Job) RunUnder(ctx context.Context, page codepage.Page) (Run, error) {
	session, err := emulate.Start(page, j.Target.Env)
	if err != nil {
		return Run{}, err
	}
	j.Target.Env = session.Env
	call, err := replay.Run(ctx, j.Call, j.Target)
	report := session.Finish(emulate.Run{
		Args:         j.Target.Command.Args,
		Dir:          j.Target.Dir,
		InputIgnored: err == nil && call.Result.StdinUnread == call.Stdin.Size,
	})
	if err != nil {
		return Run{}, err
	}
	call.Context.CodePage = page.Number
	return Run{Call: call, Page: page, Emulation: report}, nil
}
