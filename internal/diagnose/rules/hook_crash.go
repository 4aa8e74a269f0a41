package rules

import (
	"cmp"
	"fmt"

	"hookcap/internal/finding"
	"hookcap/internal/jsonstr"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

const errorLine lazy.Pattern = `^[\w.]*(?:Error|Exception)\b|^panic: |panicked at|^error\b`

// hookCrash reports a failure that no other rule explains.
func hookCrash(r *run) *report {
	var why string
	switch result := &r.call.Result; r.verdict.Failure {
	case verdict.Crashed:
		why = fmt.Sprintf("the hook failed with exit status %d", result.ExitCode)
		if crashTrace.In(r.stderr) {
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
	if line := cmp.Or(errorLine.Line(r.stderr), powerShellError(r.stderr), phrase.LastLine(r.complaints())); line != "" {
		f.add(said(line))
	}
	if path := absentFile.Group(r.stderr); path != "" && path == r.payload.Get(jsonstr.First(r.payload.Raw, r.payload.Fields.Files...)) {
		f.Cause += "; the file that the call is about is not there"
		f.Fix = "pass over a file that does not exist; hookcap fire and hookcap test write none, so give them one that does"
	} else {
		f = f.withWording(r.complaints())
	}
	switch {
	case r.event.Gate == verdict.GateFeedback && r.verdict.Effect != verdict.Block && r.stderr != "" && !crashTrace.In(r.stderr):
		f.Severity, f.Fix = finding.Warning, f.Fix+"; the model does not read this stderr, unless the hook exits 2"
	case r.verdict.Effect == verdict.Block || !r.guards():
		f.asWarning()
	case r.facts.FailClosed != "":
		f.Fix += `; to refuse, exit 2 or print a JSON decision; to block on any failure, add ` + r.facts.FailClosed + " to the entry"
	default:
		f.Fix += "; to refuse, exit 2 with a reason on stderr, or print a JSON decision"
	}
	return f
}

// powerShellError returns the message of PowerShell's error record, which ends in lines that only place and class it.
func powerShellError(stderr string) string {
	const message lazy.Pattern = `(?m)^\s+\|\s+([^~\s].*)$|\A\s*(.+)\n(?s:.*)\+ CategoryInfo`
	return message.Group(stderr)
}
