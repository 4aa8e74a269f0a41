package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/export"
	"hookcap/internal/export/mask"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/shell"
	"hookcap/internal/trial"
)

// maxAttachment is the size of the largest file that GitHub takes.
const maxAttachment = 25_000_000

// Exported says what was written to a path, which is "-" for stdout.
func (p *Page) Exported(path string, calls int, size int64, e *export.Export) {
	name := p.Wrote(path, calls, size)
	if size > maxAttachment {
		p.Notef("%s is too big to attach on GitHub, which takes 25 MB; choose fewer calls with --id, --failed or --last", phrase.Line(name))
	}
	if e == nil {
		p.Notef("warning: nothing is masked; %s holds prompts, source code, paths and any secrets in them", phrase.Line(name))
	} else {
		p.export(e)
	}
}

// Wrote says where some calls went, and returns the name that it gave the place.
func (p *Page) Wrote(path string, calls int, size int64) string {
	name := cmp.Or(when(path == "-", "stdout"), path)
	p.plainf("Wrote %s to %s (%s).", phrase.Count(calls, "call"), name, phrase.Size(size))
	return name
}

// export says what masking has hidden and kept, and whether the bugs have survived it.
func (p *Page) export(e *export.Export) {
	p.masking(e.Summary())
	if len(e.Verified) > 0 {
		p.Linef("Verified: the masked file gives this in a copy of the project at another path, with another home.")
	}
	for _, v := range e.Verified {
		p.plainf("  %s: %s", history.ShortID(v.Recorded().ID), bugClause(v.Bug))
	}
	if slices.ContainsFunc(e.Verified, func(v export.Verified) bool { return v.Named }) {
		p.Linef("Tell the recipient which hook to run: hookcap replay %s -- PROGRAM [ARG...]", attachment)
	}
	if slices.ContainsFunc(e.Verified, func(v export.Verified) bool { return v.Plugin }) {
		p.Linef("The recipient needs the hook's plugin, enabled or checked out.")
	}
	for _, v := range e.Verified {
		for _, path := range v.Outside {
			if p.once("outside " + path) {
				p.plainf("The recipient needs %s, which is not in the project.", path)
			}
		}
		if v.Uncommitted && p.once("uncommitted") {
			p.Linef("That copy has your uncommitted work. If the hook depends on it, share it too.")
		}
	}
	for _, loss := range e.Losses {
		p.loss(loss)
	}
	if e.More > 0 {
		p.Linef("There are %d more such calls.", e.More)
	}
	if len(e.Losses) == 0 {
		p.Linef("Verdicts and findings are as before masking. Read the file before you share it.")
		if len(e.Verified) == 0 {
			p.Linef("If the bug depends on a word, such as a guard's keyword, --verify finds it and --keep spares it.")
		}
	}
}

func (p *Page) masking(s mask.Summary) {
	p.Linef("\nMasked:")
	width := 0
	for _, field := range s.Masked {
		width = max(width, len(field.Name))
	}
	for _, field := range s.Masked {
		p.plainf("  %-*s  %s", width, field.Name, phrase.Size(int64(field.Bytes)))
	}
	if s.Secrets > 0 {
		p.Linef("  and %s in text that would have been kept", phrase.Count(s.Secrets, "likely secret"))
	}
	p.Linef("Kept:\n  lengths, layout, times, versions, exit statuses, and the wording of common errors")
	if len(s.Kept) > 0 {
		p.plainf("  %s", strings.Join(s.Kept, ", "))
	}
	for _, wish := range s.Granted {
		p.plainf("  as you asked: %s", wish)
	}
	for _, wish := range s.Unused {
		p.plainf("  not found, as a whole word or as a path: %s", wish)
	}
	p.Linef("")
}

func (p *Page) loss(loss export.Loss) {
	changes := func(verb string, traits []trial.Trait) []string {
		return each(traits, func(t trial.Trait) string { return verb + " " + trait(t) })
	}
	what := "masking " + strings.Join(append(changes("loses", loss.Lost), changes("adds", loss.Added)...), ", ")
	switch {
	case loss.Cause == export.Unrecorded:
		what = "nobody can reproduce it: it was recorded with " + outcomeOf(loss.Bug.Recorded()) + ", and here the hook gives " + bugClause(loss.Bug)
	case loss.Cause == export.Unportable:
		what = "even unmasked, another checkout with another home does not give " + bugClause(loss.Bug)
	case loss.Bug != nil:
		what = "the masked payload does not give what the real one does: " + bugClause(loss.Bug)
	}
	p.Linef("%s: call %s", p.Paint(term.Yellow, "warning"), phrase.Line(history.ShortID(loss.ID)+": "+what))
	for _, change := range loss.Needs {
		p.plainf("  %s: %s", cmp.Or(when(loss.Cause == export.Unportable, "there"), "changed"), changeClause(loss.Project, change))
	}
	switch {
	case loss.Cause == export.Unrecorded:
		p.Linef("  fix: capture the call again, or verify it with the hook as it was")
	case loss.Cause == export.Unportable:
		p.Linef("  fix: tell the recipient what the hook needs: a variable, the transcript, a file in your home or one that git ignores, or a fixed path")
	case loss.Keep == nil:
		p.Linef("  fix: no --keep is enough; run hookcap shrink, read the result, and export it with --no-redact")
	default:
		p.plainf("  fix: if that text is safe to share, export again with %s", strings.Join(each(loss.Keep, func(wish string) string { return shell.Join("--keep", wish) }), " "))
		for _, line := range few(5, loss.Reveals, func(piece string) string { return "it would reveal: " + phrase.Cut(piece, 100) }) {
			p.plainf("  %s", line)
		}
	}
}

// trait names one of the traits that the level [trial.SameDiagnosis] looks at.
func trait(t trial.Trait) string {
	switch t.Aspect {
	case trial.InputUpdated:
		return "the updated input"
	case trial.ResultUpdated:
		return "the updated result"
	case trial.TurnEnds:
		return "the end of the turn"
	case trial.Finding:
		return t.Detail + "[" + t.Value + "]"
	case trial.Damage:
		return "the " + t.Value + " under " + t.Detail
	}
	noun := [...]string{trial.Effect: "effect", trial.Failure: "failure", trial.Problem: "problem", trial.ErrorType: "error"}[t.Aspect]
	return fmt.Sprintf("the %s %q", noun, t.Value)
}

// bugClause says in a clause how a hook fails. The clause is not yet escaped.
func bugClause(b *export.Bug) string {
	ending := func(o *trial.Outcome) string {
		if o.Error.Type != "" {
			return history.Ending(o.Call) + " with " + o.Error.Type
		}
		return history.Ending(o.Call) + " (" + o.Verdict.Outcome() + ")"
	}
	switch seen := ending(b.Seen.Want); {
	case b.Silent():
		return fmt.Sprintf("%s under %s, but %s under UTF-8", seen, b.Page, ending(b.UTF8.Want))
	case b.UTF8 != nil:
		return fmt.Sprintf("%s under %s, and not under UTF-8", seen, b.Page)
	case !b.Page.IsZero():
		return fmt.Sprintf("%s, under %s as under UTF-8", seen, b.Page)
	default:
		return seen
	}
}
