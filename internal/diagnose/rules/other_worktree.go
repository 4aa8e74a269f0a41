package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/world"
)

// otherWorktree finds a hook that asks git about the project's folder while the agent works in another checkout.
func otherWorktree(r *run) *report {
	if f := otherRepository(r); f != nil {
		return f
	}
	top := world.Checkout(r.dir)
	if r.project == "" || top == "" || samePlace(top, world.Checkout(r.project)) {
		return nil
	}
	var moved bool
	for _, e := range r.trace.Of(trace.Step) {
		named := slices.Contains(e.Args, r.project)
		switch {
		case e.Command() == "cd":
			moved = named
		case (named || moved && !slices.Contains(e.Args, "-C")) && asksAboutCheckout(e):
			return warning("the hook judged by another checkout's branch or changes",
				"it asks git about the project's folder, and the agent works in the worktree or repository "+phrase.Clip(top), "ask git in the hook's current folder, which is the payload's cwd").at(e)
		}
	}
	return nil
}

func asksAboutCheckout(e trace.Event) bool {
	return e.Command() == "git" && slices.ContainsFunc(e.Args, func(arg string) bool { return phrase.Listed("branch symbolic-ref --abbrev-ref status diff", arg) })
}

// otherRepository finds a guard that passed a git command for another repository after asking only about the current one.
func otherRepository(r *run) *report {
	const leaves lazy.Pattern = `^(?:cd "?([^\s";&$~]+)"? *(?:&&|;) *git |git -C "?([^\s"$~]+)"? )`
	named := leaves.Group(r.payload.Get(r.payload.Fields.Command))
	if named == "" || !r.guards() || !r.passedOver() {
		return nil
	}
	dir := named
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.dir, dir)
	}
	top := world.Checkout(dir)
	follows := func(e trace.Event) bool {
		return slices.ContainsFunc(e.Args, func(arg string) bool {
			return arg == named || strings.HasSuffix(arg, "/"+named) || arg == dir || arg == top
		})
	}
	if top == "" || samePlace(top, world.Checkout(r.dir)) || r.later(0, follows) {
		return nil
	}
	if i := slices.IndexFunc(r.trace.Events, asksAboutCheckout); i >= 0 {
		return warning("the hook judged by another checkout's branch or changes", "it asks git about the current folder, and the command works in the repository "+phrase.Clip(top),
			"take the folder from the command's cd or -C, and give it to git with -C").at(r.trace.Events[i])
	}
	return nil
}
