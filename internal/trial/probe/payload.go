package probe

import (
	"bytes"
	"slices"

	"hookcap/internal/jsonstr"

	"github.com/tidwall/gjson"
)

const commandField = "tool_input.command"

// textFields lists where payloads hold text of any length, the likeliest for a guard to read first.
var textFields = []string{
	commandField, "tool_input.content", "tool_input.new_string", "tool_input.new_source", "tool_input.prompt",
	"tool_input.message", "prompt", "last_assistant_message", "compact_summary", "task_description", "message", "delta",
}

// firstString returns the first of the dotted paths at which a payload has a string, or "".
func firstString(payload []byte, paths ...string) string {
	for _, path := range paths {
		if gjson.GetBytes(payload, path).Type == gjson.String {
			return path
		}
	}
	return ""
}

// edit changes the string at a dotted path, if there is one. Every other byte stays.
func edit(payload []byte, path string, change func(string) string) []byte {
	old := gjson.GetBytes(payload, path)
	if old.Type != gjson.String || old.Index == 0 {
		return payload
	}
	return slices.Concat(payload[:old.Index], jsonstr.Quote(change(old.Str)), payload[old.Index+len(old.Raw):])
}

func replace(payload []byte, path, text string) []byte {
	return edit(payload, path, func(string) string { return text })
}

// addMember puts a string at the end of a payload.
func addMember(payload []byte, name, text string) []byte {
	end := bytes.LastIndexByte(payload, '}')
	if end < 0 || !bytes.Contains(payload[:end], []byte(":")) {
		return payload
	}
	return slices.Concat(payload[:end], []byte(","), jsonstr.Quote(name), []byte(":"), jsonstr.Quote(text), payload[end:])
}
