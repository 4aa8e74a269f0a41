package verdict

import (
	"strings"

	"hookcap/internal/host"
)

// decideLenient judges a finished call for a host that reads JSON on any exit status.
func (j *judge) decideLenient() {
	if j.event.Plain == host.PlainPath {
		j.decidePath()
		return
	}
	out := j.readStdout()
	if !j.exited(0) && !j.exited(2) {
		j.failByStatus()
	}
	if out.form == accepted {
		j.applyDecision(out.answer)
	} else if out.form == misnamed && j.event.DecisionBlocks && !j.early() && out.answer.get("decision").Str == "block" {
		j.failByOutput(out)
		j.settle(Block, out.answer.get("reason").Str, `answered "block"`)
	}
	switch {
	case j.exited(2):
		j.applyExit2(out)
	case !j.exited(0) || out.refused():
		j.failByOutput(out)
		j.applyFailure()
	case out.form == plain && j.event.Plain == host.PlainContext:
		j.Context = out.text
	}
	if out.form == accepted {
		j.applyInput(out.answer)
		j.applyHalt(out.answer)
	}
	j.refuseHeld(out)
	if j.Effect == Block && j.event.Gate == host.GatePrompt {
		j.Context = ""
	}
	j.failByOutput(out)
}

// decidePath judges a hook whose job is to print a path.
func (j *judge) decidePath() {
	text := j.trim(string(j.call.Stdout.Data))
	switch {
	case j.exited(2):
		j.settle(Block, j.stderr(), "exited 2")
	case !j.exited(0):
		j.failByStatus()
		j.applyFailure()
	case text == "" || strings.HasSuffix(text, "}"):
		j.report(Problem{Kind: NoPath, Harmful: true, Message: j.event.Name + " needs a path on stdout, and reads no JSON", Fix: "print the new folder's path"})
		j.fail(OutputRejected, "printed no path")
		j.Effect = Block
	}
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
	case out.form == misnamed && !j.event.MisnamedBlocks,
		out.refused() && host.Older(j.call.Context.HostVersion, j.host.FirmExit2Since):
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

// refuseHeld voids an answer that more output could have changed, unless it only restricts.
func (j *judge) refuseHeld(out output) {
	if !j.call.Stdout.Held || j.early() || j.Effect == Block && j.Context == "" {
		return
	}
	grants := out.form == accepted && (j.Effect == Allow || j.InputUpdated || j.Context != "" && j.event.Plain != host.PlainContext)
	if unsound := strings.HasPrefix(out.text, "{") && out.form != accepted; !grants && !unsound {
		return
	}
	const message = "an answer that allows, rewrites or adds anything is refused while a background child holds stdout"
	j.report(Problem{Kind: HeldOpen, Harmful: true, Message: message, Fix: detachChild})
	j.fail(OutputRejected, "left a background child holding stdout, so its answer was refused")
	objected := j.exited(2) && j.event.Exit2Blocks || j.Effect == Block && out.answer.objects()
	j.Effect, j.InputUpdated, j.Context = Proceed, false, ""
	if objected || j.event.HeldBlocks {
		j.Effect = Block
	}
}

// early reports whether the call came from a release with the host's early rules.
func (j *judge) early() bool {
	version := j.call.Context.HostVersion
	return version != "" && version == j.host.Early || host.Older(version, j.host.Early)
}

const detachChild = "start the child with its streams redirected: command >/dev/null 2>&1 &"
