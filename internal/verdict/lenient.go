package verdict

import (
	"strings"

	"hookcap/internal/host"
)

// decideLenient judges a finished call for a host that reads JSON on any exit status.
func (j *judge) decideLenient() {
	out := j.readStdout()
	if !j.exited(0) && !j.exited(2) {
		j.failByStatus()
	}
	if out.form == accepted {
		j.applyDecision(out.answer)
	}
	broken := out.form == rejected || out.form == misnamed
	switch {
	case j.exited(2):
		j.applyExit2(out)
	case !j.exited(0) || broken:
		j.failByOutput(out)
		j.applyFailure()
	case out.form == plain && j.event.Plain == host.PlainContext:
		j.Context = out.text
	case out.form == blank && j.event.Plain == host.PlainPath:
		j.fail(OutputRejected, "printed no path")
		j.Effect = Block
	}
	if out.form == accepted {
		j.applyInput(out.answer)
		j.applyHalt(out.answer)
	}
	j.refuseHeldAllow()
	j.failByOutput(out)
}

// applyFailure acts on a hook that neither succeeded nor objected.
func (j *judge) applyFailure() {
	if j.event.FailureBlocks && !j.exited(0) {
		j.Effect, j.Reason = Block, j.stderr()
	}
	if j.failsClosed() && j.event.Gate != host.GateStop {
		j.Context = ""
	}
	j.failClosed()
}

func (j *judge) applyExit2(out output) {
	switch {
	case j.Effect == Block:
	case !j.event.Exit2Blocks:
		if j.Effect == Proceed {
			j.ignoreExit2()
		}
	case out.form == misnamed && j.event.Gate != host.GateTool,
		out.form != accepted && out.form != plain && out.form != blank && host.Older(j.call.Context.HostVersion, j.host.FirmExit2Since):
		j.failByOutput(out)
		j.failClosed()
	case out.form == blank && j.event.SparesMissingScript && missesScript(j.stderr()):
		j.fail(NotStarted, "exited 2 with a message about a missing file, which does not block on "+j.event.Name)
	default:
		j.settle(Block, j.stderr(), "exited 2")
	}
}

func missesScript(stderr string) bool {
	stderr = strings.ToLower(stderr)
	return strings.Contains(stderr, "no such file") || strings.Contains(stderr, "can't open")
}

// refuseHeldAllow drops an allow whose output may not be complete.
func (j *judge) refuseHeldAllow() {
	if j.Effect != Allow || !j.call.Stdout.Held {
		return
	}
	j.Effect, j.InputUpdated, j.Basis.MeasuredOn = Proceed, false, ""
	j.report(Problem{
		Kind: HeldOpen, Harmful: true, Fix: detachChild,
		Message: "an allow is refused while a background child still holds stdout",
	})
}

const detachChild = "start the child with its streams redirected: command >/dev/null 2>&1 &"
