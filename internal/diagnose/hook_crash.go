package diagnose

import (
	"cmp"
	"fmt"

	"hookcap/internal/verdict"
)

// hookCrash reports a failure that no other rule explains.
type hookCrash struct{}

const errorLine pattern = `^[\w.]*(?:Error|Exception)\b|^panic: |panicked at|^error\b`

func (hookCrash) checkCall(r *run) []Finding {
	var why string
	switch result := &r.call.Result; r.verdict.Failure {
	case verdict.Crashed:
		why = fmt.Sprintf("the hook failed with exit status %d", result.ExitCode)
		if crashTrace.in(r.stderr) {
			why = fmt.Sprintf("the hook died of an uncaught exception, with exit status %d", result.ExitCode)
		}
	case verdict.Killed:
		why = "the hook was killed by " + result.Signal
	case verdict.NotStarted:
		why = "the hook could not be started"
	default:
		return nil
	}
	f := r.fault(why, "correct the error")
	if line := cmp.Or(errorLine.line(r.stderr), lastLine(r.complaints())); line != "" {
		f.Evidence = []string{said(line)}
	}
	switch gate := r.event.Gate; {
	case r.verdict.Effect == verdict.Block || gate != verdict.GateTool && gate != verdict.GatePrompt:
		f.Severity = Warning
	case r.host.Facts().FailClosed != "":
		f.Fix += `; to refuse, exit 2 or print a JSON decision; to block on any failure, add "onFailure": "block" to the entry`
	default:
		f.Fix += "; to refuse, exit 2 with a reason on stderr, or print a JSON decision"
	}
	return one(f)
}
