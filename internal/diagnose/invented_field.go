package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/verdict"

	"github.com/tidwall/gjson"
)

// inventedField finds a hook that reads a key which the payload does not have.
type inventedField struct{}

const (
	missingKey pattern = `(?m)^KeyError: '(\w+)'|key not found: "(\w+)"`

	// payloadFields are the top-level keys that some event of some host has.
	payloadFields = `session_id transcript_path cwd hook_event_name permission_mode prompt_id turn_id model effort agent_id agent_type ` +
		`agent_transcript_path tool_name tool_input tool_response tool_use_id tool_calls duration_ms error is_interrupt mcp_server ` +
		`permission_suggestions prompt source reason trigger message title notification_type stop_hook_active last_assistant_message ` +
		`background_tasks session_crons custom_instructions compact_summary old_cwd new_cwd task_id task_subject task_description ` +
		`teammate_name team_name status token_usage load_reason memory_type message_id`
)

func (n inventedField) checkCall(r *run) []Finding {
	stdin := r.call.Stdin.Data
	if !r.call.Stdin.Whole() {
		return nil
	}
	if key := missingKey.group(r.stderr); key != "" && !r.exited(2) && !gjson.GetBytes(stdin, key).Exists() {
		for _, path := range []string{key, "tool_input." + key} {
			if right := n.meant(&r.subject, path); right != "" && gjson.GetBytes(stdin, right).Exists() {
				return one(r.fault(n.why(key, right), "read "+right, said(missingKey.line(r.stderr))))
			}
		}
	}
	for _, src := range r.sources() {
		for _, read := range src.payloadReads() {
			right := n.meant(&r.subject, read.path)
			if right != "" && !n.alsoReads(src, right) && !gjson.GetBytes(stdin, read.path).Exists() && gjson.GetBytes(stdin, right).Exists() {
				f := r.fault(n.why(read.path, right), "read "+right)
				if !r.verdict.Failed() {
					f.Severity, f.Message = Warning, "the hook saw no value: "+n.why(read.path, right)
				}
				return one(src.at(read.offset, f))
			}
		}
	}
	return nil
}

func (n inventedField) checkHook(h *hook) []Finding {
	var found []Finding
	seen := h.config.seen.fields
	for _, src := range h.sources() {
		for _, read := range src.payloadReads() {
			f := Finding{Severity: Warning, detail: read.path}
			switch right := n.meant(&h.subject, read.path); {
			case seen[read.path], right != "" && n.alsoReads(src, right):
				continue
			case strings.Contains(read.path, ".") && right != "tool_input.file_path" && !seen[right] && !n.knowsInputs(h):
				continue // an MCP tool may have any key
			case right != "":
				f.Message, f.Fix = "the hook sees no value: "+n.why(read.path, right), "read "+right
			case h.config.seen.events[h.entry.Event] && !listed(payloadFields, read.path) && !slices.Contains(inputPaths(h.host), read.path):
				f.Severity, f.Message = Note, "the hook may see no value: no captured payload has "+read.path
				f.Fix = "hookcap show --event " + h.entry.Event + " --raw stdin  # lists the keys that there are"
			default:
				continue
			}
			found = append(found, src.at(read.offset, f))
		}
	}
	return found
}

// knowsInputs reports whether the matcher selects only tools whose fields are known.
func (inventedField) knowsInputs(h *hook) bool {
	names := h.matcher().Names
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		tool, _ := h.host.Facts().Tool(name)
		return tool.Input == nil
	})
}

// inputPaths returns the fields that some built-in tool has.
func inputPaths(h agent.Agent) (paths []string) {
	for _, tool := range h.Facts().Tools {
		for _, member := range tool.Input {
			paths = append(paths, "tool_input."+member.Name)
		}
	}
	return paths
}

// alsoReads reports whether source knows the right name too, and so has the wrong one as a fallback.
func (inventedField) alsoReads(src *source, right string) bool {
	top, key, nested := strings.Cut(right, ".")
	for _, read := range src.payloadReads() {
		if read.path == right || nested && read.path == top {
			return true
		}
	}
	if !nested {
		return containsAny(src.text, "."+right, `"`+right+`"`, "'"+right+"'")
	}
	return strings.Contains(src.text, top+"."+key)
}

// meant returns where the value of a key that no payload has really is, or "".
func (inventedField) meant(s *subject, path string) string {
	key, nested := strings.CutPrefix(path, "tool_input.")
	switch {
	case nested && loose(key) == "filepath" && key != "file_path":
		return "tool_input.file_path"
	case nested:
		paths := inputPaths(s.host)
		if slices.Contains(paths, path) {
			return ""
		}
		for _, known := range paths {
			name := strings.TrimPrefix(known, "tool_input.")
			if loose(name) == loose(key) && !strings.HasPrefix(name, "-") || len(name) > 5 && isSlip(key, name) || name == "command" && key == "cmd" {
				return known
			}
		}
		return ""
	case listed(payloadFields, key):
		return ""
	}
	for field := range strings.FieldsSeq(payloadFields) {
		if loose(field) == loose(key) {
			return field
		}
	}
	if s.event.Gate == verdict.GatePrompt && listed("userprompt userinput usermessage input text", loose(key)) {
		return "prompt"
	}
	switch key = loose(key); {
	case key == "eventname" || key == "hookevent" || key == "hooktype":
		return "hook_event_name"
	case !s.event.AboutTool():
		return ""
	case key == "tool":
		return "tool_name"
	case listed("input params parameters arguments args toolargs toolparams", key):
		return "tool_input"
	case listed("tooloutput toolresult output result response", key):
		return "tool_response"
	case key == "filepath":
		return "tool_input.file_path"
	case key == "command" || key == "content":
		return "tool_input." + key
	}
	return ""
}

func (inventedField) why(wrong, right string) string {
	return fmt.Sprintf("the payload has no %s; the value is at %s", wrong, right)
}
