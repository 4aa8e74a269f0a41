// Package world is about what a hook depends on besides its stdin: its scripts, their
// interpreter, the commit, variables, the transcript, and where folders are.
//
// [Observe] notes these while a hook runs, [Changes] names those that are no longer so,
// and [Moves] carry a call's paths to another checkout. Every hook call pays for Observe,
// so it starts no process and reads only small files.
package world

import (
	"cmp"
	"os"
	"runtime"

	"hookcap/capture"
	"hookcap/internal/environ"
)

// A Scene is a command, and where it runs.
type Scene struct {
	Command capture.Command
	Dir     string
	Project string // "" if it is not known
	Env     []string
}

// Home returns the user's home folder, as the command sees it.
func (s Scene) Home() string { return environ.Get(s.Env, HomeVar()) }

// HomeVar returns the variable that names the home folder on this machine.
func HomeVar() string {
	if runtime.GOOS == "windows" {
		return "USERPROFILE"
	}
	return "HOME"
}

// Observe returns the world of a scene, but for the checksums of its variables. The
// transcript is the path that the payload names, or "".
func Observe(s Scene, transcript string) *capture.World {
	w := &capture.World{Home: s.Home(), Commit: commit(cmp.Or(s.Project, s.Dir)), TranscriptSize: -1}
	w.Scripts, w.Interpreter = s.programs()
	if info, err := os.Stat(transcript); err != nil {
		w.NoTranscript = transcript != ""
	} else if info.Mode().IsRegular() {
		w.TranscriptSize = info.Size()
	}
	return w
}
