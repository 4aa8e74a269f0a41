package rules

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// inventedVariable finds a hook that looks for its input in the environment.
type inventedVariable struct{}

const changedFile lazy.Pattern = `^(?:CHANGED|EDITED|MODIFIED|CURRENT|TARGET|TOOL|TOOL_ARG)_(?:FILE|PATH)(?:S|_PATHS?)?$`

func (v inventedVariable) inCall(r *run) *report {
	f := v.find(&r.subject)
	if f == nil {
		return nil
	}
	if r.blame(f); !r.endedBadly() || r.exited(2) {
		f.asWarning().costs("the hook saw an empty value")
	}
	return f
}

func (v inventedVariable) inHook(h *hook) *report {
	if f := v.find(&h.subject); f != nil {
		return f.asWarning().costs("the hook sees an empty value").about(f.Cause)
	}
	return nil
}

func (v inventedVariable) find(s *subject) *report {
	for _, src := range s.sources() {
		for _, read := range src.VariableReads() {
			if field := v.field(s.facts.Fields, read.Path); field != "" && v.isUnset(s, src, read.Path, field) {
				why := fmt.Sprintf("the agent does not set %s; the value is in the JSON on stdin, as %s", read.Path, field)
				return cause(why, v.fix(src, read.Path, field)).in(src, read.Offset)
			}
		}
	}
	return nil
}

func (inventedVariable) isUnset(s *subject, src *script.Source, name, field string) bool {
	// In a script that also names the field the variable is only a fallback, and a path may come from whatever starts it.
	if s.isSet(name) || assigns(s.Text, name) || src.Path != "" && (strings.HasPrefix(name, "FILE") || s.mentions(lazy.Pattern(lastKey(field)))) {
		return false
	}
	if _, prefixed := cutAgentPrefix(name); prefixed {
		return !assigns(src.Text, name)
	}
	// Any other mention of the name may give it a value.
	reads := slices.DeleteFunc(slices.Clone(src.VariableReads()), func(read script.Read) bool { return read.Path != name })
	return strings.Count(src.Text, name) == len(reads) && !phrase.ContainsAny(src.Text, "source ", "\n. ", "eval ")
}

// cutAgentPrefix returns a variable's name without an agent's name in front, and whether it had one.
func cutAgentPrefix(variable string) (rest string, found bool) {
	prefix, rest, _ := strings.Cut(variable, "_")
	if slices.Contains(agents.Names(), strings.ToLower(prefix)) {
		return rest, true
	}
	return variable, false
}

// field returns where the payload has the value that a variable's name suggests, or "".
func (inventedVariable) field(fields *agent.Fields, variable string) string {
	name, prefixed := cutAgentPrefix(variable)
	if key, found := strings.CutPrefix(name, "TOOL_INPUT_"); found {
		return fields.Input + "." + strings.ToLower(key)
	}
	if prefixed && changedFile.In(name) {
		return fields.Files[0]
	}
	for _, guess := range []struct{ field, names, withPrefix string }{
		{fields.Input, "TOOL_INPUT TOOL_ARGS TOOL_PARAMS TOOL_PARAMETERS", ""},
		{fields.Tool, "TOOL_NAME", ""},
		{fields.Response, "TOOL_OUTPUT TOOL_RESULT TOOL_RESPONSE", ""},
		{fields.Files[0], "FILE_PATH FILE_PATHS FILE TOOL_FILE_PATH", ""},
		{fields.Command, "COMMAND TOOL_COMMAND", "BASH_COMMAND"},
		{fields.Session, "", "SESSION_ID"},
		{fields.Transcript, "", "TRANSCRIPT_PATH"},
		{fields.Prompt, "PROMPT USER_PROMPT", ""},
		{fields.Event, "HOOK_EVENT HOOK_EVENT_NAME", ""},
	} {
		if phrase.Listed(guess.names, name) || prefixed && phrase.Listed(guess.withPrefix, name) {
			return guess.field
		}
	}
	return ""
}

func (inventedVariable) fix(src *script.Source, variable, field string) string {
	switch src.Language {
	case script.Python:
		return `json.loads(sys.stdin.buffer.read())["` + strings.ReplaceAll(field, ".", `"]["`) + `"]`
	case script.JavaScript:
		return `JSON.parse(fs.readFileSync(0, "utf8")).` + field
	case script.Perl:
		return "use JSON::PP; my $value = decode_json(do { local $/; <STDIN> })->{" + strings.ReplaceAll(field, ".", "}{") + "};"
	case script.Ruby:
		return `require "json"; value = JSON.parse($stdin.read).dig("` + strings.ReplaceAll(field, ".", `", "`) + `")`
	case script.PHP:
		return `$value = json_decode(stream_get_contents(STDIN), true)["` + strings.ReplaceAll(field, ".", `"]["`) + `"];`
	case script.PowerShell:
		return "([Console]::In.ReadToEnd() | ConvertFrom-Json)." + field
	}
	return variable + "=$(jq -r ." + field + ")"
}
