package rules

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// endedEarly finds a shell script that ended at a command's failure, and not at an exit of its own.
func endedEarly(r *run) *report {
	if r.answered(r.verdict) && (r.verdict.Reason != "" || !r.exited(2)) {
		return nil
	}
	if r.later(0, func(e trace.Event) bool {
		return e.Kind == trace.Error && e.Args == nil && e.Name != "" && strings.Contains(phrase.LastLine(r.stderr), e.Name+": ")
	}) {
		return nil // the hook's own code has crashed, and || true would only hide that
	}
	for i, end := range r.trace.Of(trace.End, trace.Exit) {
		last, found := lastStep(r.trace.Events[:i], end)
		switch {
		case !found:
		case end.Kind == trace.Exit && end.Args != nil && !end.Subshell && !strings.Contains(end.Code, "exit") && last.Status != 0:
			// Bash gives the commands of an ERR trap the line that failed.
			return r.missed("the script's ERR trap ended it, as "+failedAt(r, last, last.Status), allowFailure).at(last)
		case end.Kind == trace.Exit && strings.HasPrefix(end.Code, "done") && strings.Contains(end.Code, "||") && phrase.Listed("read [ [[ ((", last.Command()) && !r.acted():
			return r.missed("a loop returns the status of the last command in its body, here a test that was false, so the || after it ended the script",
				"write that test as if ...; then ...; fi, or end the loop's body with true").at(end)
		case end.Kind == trace.Exit || end.Status == 0 || last.Command() == "exit" || startsOwnCode(r, last):
		case strings.Contains(phrase.LastLine(r.stderr), "unbound variable"):
			return r.missed("set -u ended the script here or on the next line", "").withMistake(r.stderr).at(last)
		case last.Errexit && (r.verdict.Failed() || !r.acted()):
			return r.missed("set -e ended the script at this line, as "+failedAt(r, last, end.Status), allowFailure).withMistake(r.stderr).at(last)
		case r.blockedBy2() && r.stderr == "" && phrase.Listed("jq grep egrep awk sed ls diff sort [ test", last.Command()):
			return r.fault("the script has no exit at its end, so its status is that of its last command: "+failedAt(r, last, end.Status), "correct that command, and end the script with exit 0").at(last)
		case r.verdict.Failure == verdict.Crashed && r.stderr == "" && phrase.Listed("[ [[ test grep ((", last.Command()):
			return r.fault("the script has no exit at its end, so its status is that of its last test: "+failedAt(r, last, end.Status), "end the script with exit 0").asWarning().at(last)
		}
	}
	return nil
}

const allowFailure = "if that command may fail, end it with || true, or test it with if"

// lastStep returns the step that a shell took before the line at which it ended.
func lastStep(events []trace.Event, end trace.Event) (trace.Event, bool) {
	for _, e := range slices.Backward(events) {
		if e.Kind == trace.Step && e.Process == end.Process && e.Args != nil && (end.Kind == trace.End || e.Command() != "exit") {
			return e, true
		}
	}
	return trace.Event{}, false
}

// startsOwnCode reports whether a step runs a script or an interpreter, whose status is its own answer.
func startsOwnCode(r *run, e trace.Event) bool {
	st := script.StepOf(e.Args)
	return st.Script != nil && !strings.Contains(e.Command(), "=") || st.Language != "" || e.File == "" && !e.Errexit && len(r.Steps) == 1
}

// failedAt says which command of a line failed.
func failedAt(r *run, line trace.Event, status int) string {
	for _, e := range r.trace.Of(trace.Program) {
		if !e.SameLine(line) || e.Status == 0 {
			continue
		}
		if strings.HasSuffix(e.Name, "grep") && e.Status == 1 {
			return e.Name + " found no match and returned 1"
		}
		return strings.TrimSuffix(fmt.Sprintf("%s returned %d (%s)", e.Name, e.Status, phrase.Clip(phrase.LastLine(e.Text))), " ()")
	}
	if line.Command() == "((" || line.Command() == "let" {
		return "arithmetic whose value is 0, such as the first ((count++)), returns 1"
	}
	return fmt.Sprintf("%s returned %d", phrase.Clip(strings.Join(line.Args, " ")), status)
}
