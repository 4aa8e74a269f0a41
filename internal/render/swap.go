package render

import (
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/swap"
)

// Consent returns the question that must be answered before entries are rewritten in some files.
func Consent(project home.Project, asked []swap.Edited) string {
	question := "Some hooks can be captured only by rewriting their entries in:\n"
	for _, e := range asked {
		question += "  " + phrase.Line(shortPath(project, e.Path)) +
			when(e.Shared, " (shared with your other projects)") + when(e.Tracked, " (tracked by git)") + "\n"
	}
	return question + "`hookcap off` restores them. Rewrite them?"
}

// On says what hookcap on did.
func (p *Page) On(r swap.Result) {
	p.swapped(r.Status)
	for _, e := range r.Edited {
		p.plainf("Edited %s", shortPath(r.Project, e.Path))
	}
	if r.Chains != "" {
		p.plainf("Commands still go through your own shell prefix, %s", r.Chains)
	}
	p.warnOfEdits(r)
	running, captured := r.Count()
	switch title := r.Agent.Facts().Title; {
	case r.Futile():
		p.Linef("Capture is on, but it reaches none of the hooks; the lines above say why. `hookcap off` undoes it.")
		return
	case len(r.Edited) == 0:
		p.Linef("Capture is on; the settings needed no change.")
	case r.Live:
		p.Linef("Capture is on, and live in the running %s.", title)
	default:
		p.Linef("Capture is on. It is live when %s starts, or within 2 seconds in one that is running.", title)
	}
	if captured < running {
		p.Linef("It reaches %d of the %d hooks that run.", captured, running)
	}
	p.plainf("Log:  %s", r.Project.Log())
	p.Linef("Next: hookcap list --follow")
	p.Linef("Undo: hookcap off (do that before you delete the log's folder)")
}

// warnOfEdits tells what editing the settings brings with it.
func (p *Page) warnOfEdits(r swap.Result) {
	for _, e := range r.Edited {
		name := shortPath(r.Project, e.Path)
		if e.Tracked {
			p.Notef("warning: git tracks %s; run `hookcap off` before you commit it", name)
		} else if e.Unignored {
			p.Notef("warning: git does not ignore %s; committed before `hookcap off`, it would break the agent in other checkouts", name)
		}
		if e.Shared {
			p.Notef("%s is shared: until `hookcap off`, its rewritten hooks are captured in your other projects too, each in its own log", name)
		}
		p.noteIfKept(r.Project, e)
	}
	if slices.ContainsFunc(r.Hooks, func(h swap.Hook) bool { return h.Wrapped && h.Args != nil }) {
		p.Notef("exec-form hooks now start a program in hookcap's folder: run `hookcap off` before you delete that")
	}
	for _, other := range r.Others {
		facts, how := other.Agent.Facts(), "on --host"
		if _, launches := other.Agent.(agent.Launcher); launches {
			how = "run"
		}
		p.Notef("this project also has %s, which `on` leaves alone; capture them with `hookcap %s %s`", phrase.Count(other.Hooks, facts.Title+" hook"), how, facts.Name)
	}
}

func (p *Page) noteIfKept(project home.Project, e swap.Edited) {
	if e.KeptBy != nil {
		p.Notef("the running %s may go on using its copy of %s until it restarts", e.KeptBy.Facts().Title, shortPath(project, e.Path))
	}
}

// Off says what hookcap off did, and whether that was all.
func (p *Page) Off(project home.Project, done swap.Undone, complete bool) {
	for _, e := range done.Restored {
		p.plainf("Restored %s", shortPath(project, e.Path))
		p.noteIfKept(project, e)
	}
	for _, kept := range done.Kept {
		p.plainf("%s stays rewritten until capture is off in the other projects that use it, such as %s.", kept.Path, kept.Project)
	}
	if done.OtherLog != "" {
		p.plainf("The calls went to %s, the log of the folder where capture was turned on. `hookcap clean --all` deletes it.", done.OtherLog)
	}
	if complete && done.WasOn {
		p.Linef("Capture is off. `hookcap list` shows what was captured, and `hookcap clean` deletes it.")
	} else if complete {
		p.Linef("Capture is already off.")
	}
}

// Launch says what hookcap run is about to capture. It is all notes, because stdout is the agent's.
func (p *Page) Launch(r *swap.Run) {
	for _, miss := range r.Missed {
		h, fate := miss.Hook, "runs uncaptured: "+miss.Obstacle
		if miss.Obstacle == "" {
			fate = "will not run: " + swap.WhyOff(r.Agent, h)
		}
		p.Notef("%s hook %s\n  %s:%d: %s", phrase.Line(h.Event), phrase.Line(fate), phrase.Line(h.File.Path), h.Line, phrase.Line(h.String()))
	}
	for _, unread := range r.Unread {
		p.Notef("hookcap cannot read %s; the hooks there are not counted, and those in exec form or for PowerShell are not captured", phrase.Line(unread))
	}
	if facts := r.Agent.Facts(); facts.Newer(r.Release) {
		p.Notef("%s %s is newer than %s, the last release that this hookcap was checked against", facts.Title, phrase.Line(r.Release), facts.Version)
	}
	if r.Observe {
		p.Notef("%s", observing(r.Agent))
	}
	switch total := r.Captured + len(r.Missed); {
	case r.Captured == 0 && r.Observe:
		p.Notef(`recording to %s; see the payloads with "hookcap list"`, phrase.Line(r.Log))
	case total == 0:
		p.Notef(`%s has no hooks here; if you expected some, try "hookcap doctor"`, r.Agent.Facts().Title)
	case r.Captured == 0:
		p.Notef(`no hook will be captured; "hookcap doctor" says more`)
	default:
		p.Notef(`capturing %d of %d hooks to %s; see them with "hookcap list"`, r.Captured, total, phrase.Line(r.Log))
	}
}
