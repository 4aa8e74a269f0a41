package rules

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

const (
	// readsStatus is Python or JavaScript that looks at how a child ended.
	readsStatus lazy.Pattern = `returncode|check_(?:call|output)|exec(?:File)?Sync|check\s*=\s*True|\bcall\(|\.wait\(|\bstatus\b|[eE]xitCode|\bcode\b|\berr(?:or)?\b\s*[,)]|\.stdout`
	// keepsNothing is a command substitution whose output goes to /dev/null.
	keepsNothing  lazy.Pattern = `="?\$\([^|>]*[^|>2]> ?/dev/null(?: 2>&1)?\)`
	testsPipeline lazy.Pattern = `^(?:el)?if [^|]*[^|]\| *(?:tail|head|tee|cat|sed|sort)\b[^|]*$|[^|]\| *(?:tail|head|tee)\b[^|]*\|\| *(?:exit 2|\{)`
)

const testAlone = "test the command by itself: if ! output=$(COMMAND 2>&1); then"

// lostStatus finds a checker that failed, in a hook that would have objected if it had seen that.
func lostStatus(r *run) *report {
	if !r.passedOver() || !r.mentions(refuses) {
		return nil
	}
	for i, e := range r.trace.Of(trace.Program) {
		if !failedChecker(e) {
			continue
		}
		failed := fmt.Sprintf("%s failed with status %d, ", phrase.Clip(e.Name), e.Status)
		next, _ := stepAfter(r.trace.Events[i:], e)
		sawZero := strings.Contains(next.Code, "$?") && (len(next.Args) > 1 && next.Args[1] == "0" || slices.ContainsFunc(next.Args, func(arg string) bool { return strings.HasSuffix(arg, "=0") }))
		switch {
		case e.Args == nil && !r.mentions(readsStatus):
			return r.missed(failed+"and the hook looks at neither that nor its stdout", "test the status; most checkers print what they find on stdout").at(e)
		case e.Args == nil:
		case sawZero:
			return r.missed(failed+"and $? was 0: it is the status of the last command of a pipeline, of a local or an export, or of a true after ||",
				testAlone, quote("then", next.Code)).at(e)
		case keepsNothing.In(e.Code) && strings.Contains(next.Code, "$") && !phrase.ContainsAny(e.Code+next.Code, "$?", "||", "if !"):
			return r.missed(failed+"and its output went to /dev/null, so the variable that the hook tests is always empty",
				testAlone, quote("then", next.Code)).at(e)
		case testsPipeline.In(e.Code) && !r.mentions("pipefail"):
			return r.missed(failed+"and the test saw only the status of the pipeline's last command", "set -o pipefail").at(e)
		}
	}
	return nil
}

// failedChecker reports whether an event is the failure of a program that does more than work out a value.
func failedChecker(e trace.Event) bool {
	return e.Kind == trace.Program && e.Status != 0 && (!trace.IsFilter(e.Name) || strings.Contains(e.Code, " -m "))
}
