package trial

import (
	"runtime"
	"slices"

	"hookcap/capture"
	"hookcap/internal/phrase"
	"hookcap/internal/world"
)

// Changes returns what is no longer as it was when the job's call was recorded, and what cannot be told.
func (j Job) Changes() (changes []world.Change) {
	c := j.Recorded
	note := func(holds bool, what world.Subject, name string, how world.How) {
		if holds {
			changes = append(changes, world.Change{What: what, Name: name, How: how})
		}
	}
	note(c.Context.OS != "" && c.Context.OS != runtime.GOOS, world.System, c.Context.OS, world.Differs)
	note(c.Redacted, world.Payload, "", world.Differs)
	was, now := c.Command.String(), j.Target.Command.String()
	other := j.named && was != now && (!c.Redacted || !world.CouldBe(was, now))
	note(other, world.Command, now, world.Differs)
	note(j.lost, world.Folder, c.Context.Dir, world.Gone)
	transcript := j.transcript()
	if w := j.Call.World; w != nil && w.NoTranscript {
		transcript = ""
	}
	present := world.Present{Scene: j.Scene(), Moves: j.Moves, Key: j.key, Configured: j.configured, Transcript: transcript}
	for _, change := range world.Changes(c.Call, present) {
		// If the user has named another command, it is no news that its interpreter and scripts are others.
		namesake := c.World != nil && slices.ContainsFunc(c.World.Scripts, func(f capture.File) bool {
			return phrase.BaseName(f.Path) == phrase.BaseName(change.Name)
		})
		expected := other && (change.What == world.Interpreter || change.What == world.Script && (change.How != world.Differs || !namesake))
		note(!expected, change.What, change.Name, change.How)
	}
	return changes
}
