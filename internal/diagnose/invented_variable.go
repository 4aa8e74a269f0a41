package diagnose

import (
	"fmt"
	"strings"
)

// inventedVariable finds a hook that looks for its input in the environment.
type inventedVariable struct{}

// A variableUse is a read of a variable that no host sets.
type variableUse struct {
	name   string
	field  string // where the payload has the value
	offset int
}

const (
	variableRead pattern = `(?:\$\{?(?:env:)?|environ(?:\.get\(|\[)\s*["']|getenv\(\s*["']|\.env(?:\.|\[["'])|ENV[\[{]["']?)((?:CLAUDE|CODEX|TOOL|USER|FILE|HOOK)_\w+)`
	readsStdin   pattern = `(?i)stdin|\$\(cat\b|\bread |readFileSync\(0|\$input\b|Console\]::In`
)

func (v inventedVariable) checkCall(r *run) []Finding {
	src, use := v.find(&r.subject)
	if src == nil {
		return nil
	}
	f := r.fault(v.why(use), v.fix(src, use))
	if !r.endedBadly() || r.exited(2) {
		f.Severity, f.Message = Warning, "the hook saw an empty value: "+v.why(use)
	}
	return one(src.at(use.offset, f))
}

func (v inventedVariable) checkHook(h *hook) []Finding {
	src, use := v.find(&h.subject)
	if src == nil {
		return nil
	}
	return one(src.at(use.offset, Finding{Severity: Warning, Message: "the hook sees an empty value: " + v.why(use), Fix: v.fix(src, use), detail: use.name}))
}

func (v inventedVariable) find(s *subject) (*source, variableUse) {
	for _, src := range s.sources() {
		for _, use := range src.variables.get(func() []variableUse { return v.uses(src) }) {
			// A name without the agent's prefix may come from whatever starts the script.
			if !s.isSet(use.name) && !assigns(s.text, use.name) && (src.path == "" || !strings.HasPrefix(use.name, "FILE")) {
				return src, use
			}
		}
	}
	return nil, variableUse{}
}

// uses leaves out source that also reads stdin, for which the variable is only a fallback.
func (v inventedVariable) uses(src *source) []variableUse {
	if !containsAny(src.text, "TOOL_", "_FILE", "FILE_PATH", "_PROMPT", "CLAUDE_COMMAND", "HOOK_") || src.path != "" && readsStdin.in(src.text) {
		return nil
	}
	var uses []variableUse
	reads := map[string]int{}
	for _, at := range variableRead.regexp().FindAllStringSubmatchIndex(src.text, 100) {
		name := src.text[at[2]:at[3]]
		if reads[name]++; reads[name] == 1 && v.field(name) != "" {
			uses = append(uses, variableUse{name, v.field(name), at[0]})
		}
	}
	var invented []variableUse
	for _, use := range uses {
		// Any other mention of the name may give it a value.
		own := strings.Count(src.text, use.name) > reads[use.name] || containsAny(src.text, "source ", "\n. ", "eval ")
		if strings.HasPrefix(use.name, "CLAUDE_") && !assigns(src.text, use.name) || !own {
			invented = append(invented, use)
		}
	}
	return invented
}

func (inventedVariable) field(variable string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(variable, "CLAUDE_"), "CODEX_")
	if key, found := strings.CutPrefix(name, "TOOL_INPUT_"); found {
		return "tool_input." + strings.ToLower(key)
	}
	switch name {
	case "TOOL_INPUT", "TOOL_ARGS", "TOOL_PARAMS", "TOOL_PARAMETERS":
		return "tool_input"
	case "TOOL_NAME":
		return "tool_name"
	case "TOOL_OUTPUT", "TOOL_RESULT", "TOOL_RESPONSE":
		return "tool_response"
	case "FILE_PATH", "FILE_PATHS", "FILE", "TOOL_FILE_PATH":
		return "tool_input.file_path"
	case "COMMAND", "BASH_COMMAND", "TOOL_COMMAND":
		return "tool_input.command"
	case "PROMPT", "USER_PROMPT":
		return "prompt"
	case "HOOK_EVENT", "HOOK_EVENT_NAME":
		return "hook_event_name"
	}
	return ""
}

func (inventedVariable) why(use variableUse) string {
	return fmt.Sprintf("the agent does not set %s; the value is in the JSON on stdin, as %s", use.name, use.field)
}

func (inventedVariable) fix(src *source, use variableUse) string {
	switch src.language {
	case python:
		return `json.loads(sys.stdin.buffer.read())["` + strings.ReplaceAll(use.field, ".", `"]["`) + `"]`
	case javaScript:
		return `JSON.parse(fs.readFileSync(0, "utf8")).` + use.field
	case perl:
		return "use JSON::PP; my $value = decode_json(do { local $/; <STDIN> })->{" + strings.ReplaceAll(use.field, ".", "}{") + "};"
	case ruby:
		return `require "json"; value = JSON.parse($stdin.read).dig("` + strings.ReplaceAll(use.field, ".", `", "`) + `")`
	case php:
		return `$value = json_decode(stream_get_contents(STDIN), true)["` + strings.ReplaceAll(use.field, ".", `"]["`) + `"];`
	case powerShell:
		return "([Console]::In.ReadToEnd() | ConvertFrom-Json)." + use.field
	}
	return use.name + "=$(jq -r ." + use.field + ")"
}
