package rules

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// tidiesUp is source that removes or renames a file, as is done with a temporary one.
const tidiesUp lazy.Pattern = `\b(?:rm|mv|unlink|remove|rename|replace|rmSync|unlinkSync|renameSync)\b`

// loadsVariables is source that may take variables from a file.
const loadsVariables lazy.Pattern = `(?m)(?:^|[;&|]\s*|\s)(?:source|\.|eval) +["$~./]|dotenv`

// lostState finds a hook that keeps its state or its log in a file which the next call will not find.
func lostState(r *run) *report {
	const fromNothing lazy.Pattern = `(?:^|[-_.])(undefined|null|None)(?:$|[-_.])`
	for _, e := range r.trace.Of(trace.Write, trace.Append) {
		var why, fix string
		switch below, inDir := files.Below(r.dir, e.Name); {
		case slices.Contains(strings.FieldsFunc(filepath.Base(e.Name), func(c rune) bool { return c < '0' || c > '9' }), e.Process) && !r.mentions(tidiesUp):
			why, fix = "its name has the hook's process id, which is new on each call", "name it by the payload's "+r.payload.Fields.Session
		case fromNothing.In(filepath.Base(e.Name)):
			why = "its name was made from a value that is " + fromNothing.Group(filepath.Base(e.Name)) + ", so all sessions share it"
			fix = "name it by the payload's " + r.payload.Fields.Session
		case inDir && !r.facts.StaysPut && !samePlace(r.dir, r.project) && files.Within(r.project, r.dir) && files.IsFile(filepath.Join(r.project, below)) && !bytes.Contains(r.payload.Raw, []byte(filepath.Base(e.Name))):
			why = "its path is relative, so it follows the agent's cd, and the project's folder has another " + below
			fix = "write " + r.inProject(below)
		default:
			continue
		}
		return warning("what the hook keeps in "+phrase.Clip(filepath.Base(e.Name))+" is lost or mixed up between calls", why, fix, quote("wrote", e.Name)).at(e)
	}
	return lostExport(r)
}

// lostExport finds a hook that does nothing but export a variable at its end.
func lostExport(r *run) *report {
	var last trace.Event
	for _, e := range r.trace.Of(trace.Step) {
		if e.Command() != "exit" && !strings.Contains(e.Command(), "=") {
			last = e
		}
	}
	if last.Command() != "export" || !r.passedOver() || r.facts.EnvFileVar != "" && r.mentions(lazy.Pattern(r.facts.EnvFileVar)) {
		return nil
	}
	fix := "set it before the agent starts, or keep it in a file"
	if r.event.GetsEnvFile {
		fix = `write the line to the agent's file of variables: echo 'export NAME=value' >>"$` + r.facts.EnvFileVar + `"`
	}
	return r.missed("it only exports a variable, which ends with the hook's own process, and never reaches the agent or its commands", fix).at(last)
}

// lostVariable finds a hook that reads a variable which another has left in the agent's file of variables.
func lostVariable(h *hook) *report {
	file := h.facts.EnvFileVar
	if file == "" || h.sourceWith(file) != nil || h.mentions(loadsVariables) {
		return nil
	}
	for _, other := range h.config.hooks {
		if !other.event.GetsEnvFile || other.sourceWith(file) == nil {
			continue
		}
		for _, src := range h.sources() {
			for _, read := range src.VariableReads() {
				name := read.Path
				// A hook that passes a variable on may have it from the user, as all hooks then do.
				passedOn := slices.ContainsFunc(other.sources(), func(s *script.Source) bool {
					return slices.ContainsFunc(s.VariableReads(), func(r script.Read) bool { return r.Path == name })
				})
				if other.sourceWith("export "+name+"=") != nil && !passedOn && !h.isSet(name) && h.sourceWith(name+"=") == nil {
					why := fmt.Sprintf("a %s hook exports %s through %s, which reaches the agent's shell tool, and no hook", other.event.Name, name, file)
					return warning("the hook sees an empty value", why, `keep the value in a file that both hooks use, or set it in the settings' "env"`).in(src, read.Offset).about(name)
				}
			}
		}
	}
	return nil
}
