package rules

import (
	"slices"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/history"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

const (
	// choosesStatus2 is a statement that returns 2, or puts it in a variable for the exit status.
	choosesStatus2 lazy.Pattern = `^(?:return |(?:\w+ )?(?i:rc|ret|[\w.]*(?:code|status))\s*=\s*)2\s*;?$`
	writesStderr   lazy.Pattern = `>&2|stderr|console\.error`
)

// lostRefusal finds an exit 2, or a decision to block, that did not get out of the hook.
func lostRefusal(r *run) *report {
	if r.answered(r.verdict) && r.verdict.Effect != verdict.Allow || r.exited(2) || !r.event.Exit2Blocks || r.verdict.State != "" {
		return nil
	}
	for i, e := range r.trace.Of(trace.Exit, trace.Value, trace.Step) {
		var why, fix string
		switch {
		case e.Kind == trace.Value:
			if e.Args == nil || len(r.call.Stdout.Data) > 0 || !jsonRefusal.In(e.Text) || !strings.Contains(e.Code, "$(") || strings.Contains(e.Code, "ecision") || strings.Contains(e.Code, "<<") {
				continue
			}
			why, fix = "its decision went into the variable "+e.Name+", and was never printed", `print it: printf '%s\n' "$`+e.Name+`"`
		case e.Kind == trace.Step && !r.refusesAt(i), e.Kind == trace.Exit && (e.Status != 2 || e.Args == nil && !phrase.ContainsAny(e.Code, "2", "exit")):
			continue
		case e.Kind == trace.Step || e.Name == "return":
			if r.later(i+1, func(x trace.Event) bool { return x.Kind == trace.Exit && x.Status == 2 }) {
				continue
			}
			why = "this line chose the status 2, and nothing made that the exit status: it was dropped, or a later line replaced it"
			fix = "exit 2 here, or pass it on, as in sys.exit(main()) or check || exit $?; process.exit(0) overrides process.exitCode"
		case e.Subshell:
			why = "this exit 2 ran in a subshell, as in a pipeline or $(...), and ended only that"
			fix = "keep the exit in the script's own shell: while read ...; done < <(command), or follow the subshell with || exit 2"
		case e.Args == nil && r.caughtExit(i):
			why, fix = "sys.exit(2) raises SystemExit, which a bare except or a finally clause then caught or replaced", "catch Exception, not everything: except Exception:"
		default:
			why = "the script exited 2, but what started it replaced that status with " + history.Ending(r.call)
			fix = "pass the status on: no || true, no pipe after the script and no ; with another command; in a launcher, use exec or exit with the child's status"
		}
		f := r.fault(why, fix)
		f.Consequence += ", though the hook refused it"
		if after, found := stepAfter(r.trace.Events[i:], e); found && !e.Subshell && e.Kind == trace.Exit {
			f.add(quote("then", after.Code))
		}
		return f.at(e)
	}
	return nil
}

// refusesAt reports whether the step at a position chooses the status 2, right beside a line that gives a reason on stderr.
// Without a reason, a 2 may be a default, or a number with another meaning.
func (r *run) refusesAt(at int) bool {
	e := r.trace.Events[at]
	if r.stderr == "" || !choosesStatus2.In(e.Code) {
		return false
	}
	return slices.ContainsFunc(r.trace.Events, func(near trace.Event) bool {
		return near.File == e.File && max(near.Line-e.Line, e.Line-near.Line) == 1 && writesStderr.In(near.Code)
	})
}

// caughtExit reports whether Python went on past the sys.exit at a position.
func (r *run) caughtExit(at int) bool {
	return r.later(at+1, func(e trace.Event) bool {
		return e.Process == r.trace.Events[at].Process && (e.Kind == trace.Exit && e.Status != 2 || phrase.ContainsAny(e.Code, "except:", "BaseException", "except SystemExit"))
	})
}

// stepAfter returns the first step at another line than an event's.
func stepAfter(events []trace.Event, e trace.Event) (trace.Event, bool) {
	if i := slices.IndexFunc(events, func(x trace.Event) bool { return x.Kind == trace.Step && !x.SameLine(e) }); i >= 0 {
		return events[i], true
	}
	return e, false
}
