package trial

import (
	"slices"
	"unicode/utf8"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/world"
	"hookcap/replay"
)

// elsewhere is how a job runs with its paths rebased to where its folders are now.
type elsewhere struct {
	moves  world.Moves
	target replay.Target
	// only is set when the recorded folder is gone. The exact bytes then name paths outside the
	// project, and a guard could pass or refuse them as before for quite another reason.
	only bool
}

// Attempts returns the ways to run the job, in the order in which to try them: with the exact
// bytes, and with rebased paths if that makes a difference. The page is one to compare with UTF-8, if any.
func (j Job) Attempts(page codepage.Page) []Job {
	e := j.elsewhere
	if j.elsewhere = nil; e == nil {
		return []Job{j}
	}
	payload := j.Call.Stdin.Data
	rebased := j.Under(Payload(e.moves.JSON(payload)))
	rebased.Moves, rebased.Target, rebased.project = e.moves, e.target, e.moves.Path(j.project)
	rebased.Target.Timeout, rebased.Call.Context.Project = j.Target.Timeout, e.moves.Path(j.Call.Context.Project)
	if slices.Equal(rebased.Call.Stdin.Data, payload) && slices.Equal(e.target.Command.Args, j.Target.Command.Args) &&
		e.target.Dir == j.Target.Dir && slices.Equal(slices.Sorted(slices.Values(e.target.Env)), slices.Sorted(slices.Values(j.Target.Env))) {
		return []Job{j}
	}
	// What a code page does to a path's own bytes may be the very fault.
	recorded, _ := codepage.ByNumber(j.Call.Context.CodePage)
	wide := slices.ContainsFunc(e.moves, func(m world.Move) bool { return utf8.RuneCountInString(m.From+m.To) < len(m.From+m.To) })
	fragile := !recorded.IsZero() && (wide || codepage.Analyze(recorded, payload).Swallowed != codepage.Analyze(recorded, rebased.Call.Stdin.Data).Swallowed)
	if e.only && !fragile && page.IsZero() {
		return []Job{rebased}
	}
	// A command that names the old folder cannot run here, but the payload may still need its own bytes.
	if (fragile || !page.IsZero()) && !slices.Equal(e.target.Command.Args, j.Target.Command.Args) && !slices.Equal(rebased.Call.Stdin.Data, payload) {
		return []Job{j, rebased.Under(Payload(payload)), rebased}
	}
	return []Job{j, rebased}
}

// Scene returns what the job runs, and where.
func (j Job) Scene() world.Scene {
	return world.Scene{Command: j.Target.Command, Dir: j.Target.Dir, Project: j.project, Env: j.Target.Env}
}

// Commands returns each command that one of the job's attempts may run.
func (j Job) Commands() []string {
	if j.elsewhere == nil {
		return []string{j.Target.Command.String()}
	}
	return []string{j.Target.Command.String(), j.elsewhere.target.Command.String()}
}

// Instead returns the job with another command in all its attempts.
func (j Job) Instead(command capture.Command) Job {
	if j.Target.Command, j.unfit = command, nil; j.elsewhere != nil {
		moved := *j.elsewhere
		moved.target.Command, j.elsewhere = command, &moved
	}
	return j
}
