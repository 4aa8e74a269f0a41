package script

import (
	"strings"
	"testing"
)

func TestPayloadReads(t *testing.T) {
	for text, want := range map[string]string{
		"const {toolInput, cwd: dir, tool_input = {}} = JSON.parse(fs.readFileSync(0))": "toolInput cwd tool_input",
		"const d = JSON.parse(fs.readFileSync(0));\nconst {toolName} = d;":              "toolName",
		"const {command} = JSON.parse(fs.readFileSync(0)).tool_input":                   "tool_input",
		"const {rules} = JSON.parse(fs.readFileSync(path)); process.stdin":              "",
	} {
		var got []string
		for _, read := range (&Source{Language: JavaScript, Text: text}).PayloadReads() {
			got = append(got, read.Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s reads %v, want %q", text, got, want)
		}
	}
}
