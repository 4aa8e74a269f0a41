package rules

import (
	"slices"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/phrase"
	"hookcap/internal/world"
)

// otherWorktree finds a hook that asks git about the project's folder while the agent works in another checkout.
func otherWorktree(r *run) *report {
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
		case e.Command() == "git" && (named || moved && !slices.Contains(e.Args, "-C")) && slices.ContainsFunc(e.Args, func(arg string) bool {
			return phrase.Listed("branch symbolic-ref --abbrev-ref status diff", arg)
		}):
			return warning("the hook judged by another checkout's branch or changes",
				"it asks git about the project's folder, and the agent works in the worktree or repository "+phrase.Clip(top), "ask git in the hook's current folder, which is the payload's cwd").at(e)
		}
	}
	return nil
}
