package rules

import "bytes"

// rewriteRace finds two hooks that each give a new input for one tool call.
func rewriteRace(r *run) *report {
	for _, peer := range r.peers {
		// Only the hook whose command sorts first reports the pair.
		if other := peer.Command.String(); r.verdict.InputUpdated && peer.Verdict.InputUpdated && r.call.Command.String() < other && !bytes.Equal(r.call.Stdout.Data, peer.Stdout.Data) {
			return warning("one hook's change to the input was lost", "two hooks gave an updatedInput for the same call; each starts from the original, and only one of them is used",
				"make both changes in one hook, or give the hooks matchers that do not overlap", quote("the other", other))
		}
	}
	return nil
}
