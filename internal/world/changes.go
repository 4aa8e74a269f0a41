package world

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
	"hookcap/internal/files"
)

// A Change is something that a hook depends on, and that is not as it was recorded.
type Change struct {
	What Subject
	Name string // of the file or the variable; for a commit, the recorded one
	How  How
}

// A Subject is a kind of thing that can change.
type Subject string

// The subjects.
const (
	Command     Subject = "command"
	Script      Subject = "script"
	Interpreter Subject = "interpreter"
	Commit      Subject = "commit"
	Variable    Subject = "variable"
	Transcript  Subject = "transcript"
	File        Subject = "file" // that the payload names
	Folder      Subject = "folder"
	System      Subject = "system"
	Payload     Subject = "payload" // by masking
)

// How says in which way something has changed.
type How int

// The ways.
const (
	Differs How = iota
	Gone
	Added
	// Unknown means that the capture does not hold enough to tell. The Name may then be "".
	Unknown
)

// A Present is the circumstances in which a call is run again.
type Present struct {
	Scene
	Moves Moves // where the call's folders are now
	Key   Key   // of the call's log
	// Configured lists the variables that the settings set. Of the others, only those
	// count that the command or its scripts name: any two shells differ in dozens.
	Configured []string
	Transcript string // where the hook is told to find it
}

// Changes compares a recorded call's world with the present.
func Changes(c *capture.Call, p Present) (changes []Change) {
	note := func(holds bool, what Subject, name string, how How) {
		if holds {
			changes = append(changes, Change{what, name, how})
		}
	}
	was, now := c.World, Observe(p.Scene, p.Transcript)
	named, facts := p.namedIn(now.Scripts), agents.Of(c).Facts()
	// Each run is given these anew.
	delete(named, facts.EnvFileVar)
	for _, variable := range facts.PayloadVars {
		delete(named, variable.Name)
	}
	if was == nil {
		note(true, Script, "", Unknown)
		return append(changes, variables(c, p, named)...)
	}
	for i, script := range was.Scripts {
		if slices.ContainsFunc(now.Scripts, func(f capture.File) bool { return strings.HasPrefix(f.Sum, script.Sum) }) {
			continue
		}
		switch {
		case len(now.Scripts) == len(was.Scripts):
			note(true, Script, now.Scripts[i].Path, Differs)
		case c.Redacted: // its name is masked
			note(true, Script, "", Gone)
		default:
			note(true, Script, p.Moves.Path(script.Path), Gone)
		}
	}
	for _, script := range now.Scripts[min(len(was.Scripts), len(now.Scripts)):] {
		note(true, Script, script.Path, Added)
	}
	switch then := was.Interpreter; {
	case then.Path == "" || then.Sum != "" && then.Sum == now.Interpreter.Sum:
	case now.Interpreter.Path == "":
		// The interpreter of a script that is gone cannot be told.
		note(len(now.Scripts) >= len(was.Scripts) || !files.Exists(then.Path), Interpreter, then.Path, Gone)
	case then.Sum == "":
		note(true, Interpreter, "", Unknown)
	default:
		note(true, Interpreter, now.Interpreter.Path, Differs)
	}
	note(was.Commit != "" && was.Commit != now.Commit, Commit, was.Commit, Differs)
	note(was.Commit == "" && now.Commit != "", Commit, "", Unknown)
	// A recipient never has the transcript, so there it is reported only if the hook's text names the field.
	reads := !c.Redacted && p.Transcript != "" || named[agents.Of(c).Payload(c.Stdin.Data).Fields.Transcript]
	note(reads && was.TranscriptSize > 0 && now.TranscriptSize < was.TranscriptSize, Transcript, "", Gone)
	return slices.Concat(changes, editedFiles(c, named), variables(c, p, named))
}

// editedFiles returns the files that have been written since the call, among those that its payload gives under a key that the hook names.
func editedFiles(c *capture.Call, named map[string]bool) (changes []Change) {
	payload := agents.Of(c).Payload(c.Stdin.Data)
	for _, key := range slices.Concat(payload.Fields.Files, payload.Fields.Others) {
		if c.Redacted || !named[key[strings.LastIndexByte(key, '.')+1:]] || !filepath.IsAbs(payload.Get(key)) {
			continue
		}
		if info, err := os.Stat(payload.Get(key)); err == nil && info.Mode().IsRegular() && info.ModTime().After(c.Time.Add(c.Result.Duration)) {
			changes = append(changes, Change{File, payload.Get(key), Differs})
		}
	}
	return changes
}

// namedIn returns the words of the command and its scripts, and the variables that count though none names them.
func (p Present) namedIn(scripts []capture.File) map[string]bool {
	text := p.Command.String()
	for _, script := range scripts {
		text += "\n" + string(small(script.Path))
	}
	named := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return !isNameCharacter(c) }) {
		named[word] = true
	}
	for _, name := range slices.Concat(p.Configured, environ.Encoding) {
		named[name] = true
	}
	for _, name := range []string{"_", "PWD", "OLDPWD", "SHLVL"} { // shells set these themselves
		delete(named, name)
	}
	return named
}

func variables(c *capture.Call, p Present, named map[string]bool) (changes []Change) {
	x := &c.Context
	if c.Redacted || len(x.Env)+len(x.EnvNames) == 0 {
		return []Change{{What: Variable, How: Unknown}}
	}
	values, others := environ.Split(p.Env, agents.Variables())
	all := slices.Concat(x.EnvNames, others, slices.Collect(maps.Keys(x.Env)), slices.Collect(maps.Keys(values)))
	slices.Sort(all)
	for _, name := range slices.Compact(all) {
		value, recorded := x.Env[name]
		at := slices.Index(x.EnvNames, name)
		_, isSet := values[name]
		how := Differs
		switch {
		case !named[name]:
			continue
		case !isSet && !slices.Contains(others, name):
			how = Gone
		case !recorded && at < 0:
			how = Added
		case recorded:
			if value == values[name] || p.Moves.Path(value) == values[name] {
				continue
			}
		case p.Key == nil || c.World == nil || len(c.World.EnvSums) != sumSize*len(x.EnvNames):
			how = Unknown
		case name == HomeVar() && p.Moves.Path(c.World.Home) == p.Home():
			continue
		case c.World.EnvSums[at*sumSize:][:sumSize] == p.Key.Sums(p.Env, []string{name}):
			continue
		}
		changes = append(changes, Change{Variable, name, how})
	}
	return changes
}

func isNameCharacter(c rune) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_'
}
