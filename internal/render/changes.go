package render

import (
	"cmp"
	"path/filepath"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/phrase"
	"hookcap/internal/trial"
	"hookcap/internal/world"
)

// rebased says where a job's paths were moved to, once for all the jobs that share that.
func (p *Page) rebased(job trial.Job) {
	for _, move := range job.Moves.Real() {
		if p.once("rebased " + move.From + " " + move.To) {
			p.detailf("%-10s %s is now %s", "rebased:", move.From, move.To)
		}
	}
}

// changes says what has changed since a call was recorded, or that nothing is known to have.
func (a Replayed) changes(p *Page) {
	for _, c := range a.Changes {
		if c.How != world.Unknown {
			p.detailf("%-10s %s", "changed:", changeClause(a.Job.Scene().Project, c))
		}
	}
	if a.Explained() {
		return
	}
	_, unknown := changeNames(a.Job.Scene().Project, a.Changes)
	p.detailf("%-10s nothing that the capture records%s", "changed:", when(unknown != nil, "; it does not hold: "+strings.Join(unknown, ", ")))
	switch fault, found := a.NewFault(); {
	case a.Varies:
		p.detailf("two runs disagree with each other, so the hook varies by itself")
	case found:
		p.detailf("%-10s %s", "cause:", fault.Cause)
		p.detailf("%-10s %s", "fix:", fault.Fix)
	default:
		p.detailf("two runs agree with each other, so the hook depends on something else, such as a file that it reads or the date")
	}
}

// changeNames names what has changed, and what may have. The first list is not nil.
func changeNames(project string, changes []world.Change) (changed, unknown []string) {
	changed = []string{}
	for _, c := range changes {
		if c.How == world.Unknown {
			unknown = append(unknown, changeName(project, c))
		} else {
			changed = append(changed, changeName(project, c))
		}
	}
	return changed, unknown
}

func changeName(project string, c world.Change) string {
	switch c.What {
	case world.Script, world.File:
		if relative, inside := files.Below(project, c.Name); inside {
			c.Name = filepath.ToSlash(relative)
		}
	case world.Commit:
		c.Name = c.Name[:min(len(c.Name), 7)]
	case world.Command:
		c.Name = ""
	}
	return joined(" ", string(c.What), phrase.Cut(c.Name, 200))
}

func changeClause(project string, c world.Change) string {
	name := "the " + changeName(project, c)
	switch c.What {
	case world.Payload:
		return "the payload is masked"
	case world.System:
		return "the call was recorded on " + c.Name
	case world.Command:
		return "the command is not the recorded one"
	case world.Commit:
		return name + " is no longer checked out"
	case world.Transcript:
		return "the transcript is gone, or shorter"
	case world.Variable:
		return name + [...]string{world.Differs: " has another value", world.Gone: " was set, and is not now", world.Added: " was not set, and is now"}[c.How]
	}
	return name + cmp.Or([...]string{world.Gone: " is gone", world.Added: " is new"}[c.How], " is not as it was")
}
