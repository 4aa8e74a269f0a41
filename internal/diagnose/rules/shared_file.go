package rules

import (
	"slices"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// locks is source that takes turns with others.
const locks lazy.Pattern = `(?i)flock|lockf|\.lock\b|O_EXCL|filelock`

// sharedFile finds a hook that overwrites a file which another hook of the same event uses at the same time.
func sharedFile(r *run) *report {
	for _, e := range r.trace.Of(trace.Write) {
		for _, peer := range r.peers {
			if peer.Trace == nil || r.mentions(locks) {
				continue
			}
			other := quote("the other", peer.Command.String())
			switch name := phrase.Clip(e.Name); {
			case slices.Contains(peer.Trace.Files(trace.Write), e.Name) && r.call.Command.String() > peer.Command.String(): // the other hook reports the pair
			case slices.Contains(peer.Trace.Files(trace.Write, trace.Append), e.Name):
				return warning("one hook undoes the other's work", "both write "+name+", and hooks of one event run in parallel, so the last to finish overwrites it",
					"do both in one hook, append with >>, or give each its own file", other).at(e)

			case slices.Contains(peer.Trace.Files(trace.Read), e.Name):
				return warning("another hook may read a stale or half-written file", "it reads "+name+" while this one writes it: hooks of one event run in parallel, not in the order of their entries",
					"start both from one hook, one after the other", other).at(e)

			}
		}
	}
	return nil
}
