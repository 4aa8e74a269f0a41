package agent

import (
	"cmp"
	"slices"
	"strings"

	"hookcap/internal/settings"
)

// Samples holds the parts of an agent's built-in payloads, as JSON text. In them
// $P is the project's folder, $P/ that and a separator, $EVENT the event's name, and
// $TOOL, $INPUT and $RESPONSE are the tool's.
type Samples struct {
	Head   string // the members that every payload starts with
	Event  string // the member that names the event
	End    string // what follows the closing brace
	Events []EventSample
	Tools  []ToolSample // the first is the shell tool
}

// SampleFile is the name of the file that samples are about. No project has it.
const SampleFile = "hookcap-sample.txt"

// An EventSample has the members that come before and after the event's name.
type EventSample struct{ Name, Before, After string }

// A ToolSample has a tool's input and its response. Like is the name that most agents have for such a tool.
type ToolSample struct{ Name, Like, Input, Response string }

// Sample returns a payload such as the agent sends for an event, in a project
// folder. On a tool event, tool is "" for the shell tool; one that [Facts.SampleTools]
// does not list gets an empty input. An unknown event gets the common fields alone.
func (f *Facts) Sample(event, tool, project string) []byte {
	f = f.On(event)
	var e EventSample
	if i := slices.IndexFunc(f.Samples.Events, func(e EventSample) bool { return e.Name == event }); i >= 0 {
		e = f.Samples.Events[i]
	}
	t := f.SampleOf(tool)
	separator := "/"
	if strings.Contains(project, `\`) && !strings.HasPrefix(project, "/") {
		separator = `\`
	}
	template := "{" + f.Samples.Head + e.Before + f.Samples.Event + e.After + "}" + f.Samples.End
	template = strings.NewReplacer("$INPUT", t.Input, "$RESPONSE", t.Response).Replace(template)
	payload := strings.NewReplacer("$P/", escape(project+separator), "$P", escape(project), "$EVENT", escape(event), "$TOOL", escape(t.Name)).Replace(template)
	return []byte(payload)
}

// SampleOf returns the sample of a tool, which may be named as most agents name it, or "" for the shell tool.
func (f *Facts) SampleOf(tool string) ToolSample {
	named, _ := f.Tool(tool)
	for _, name := range []string{cmp.Or(tool, f.Samples.Tools[0].Name), named.Name} {
		if i := slices.IndexFunc(f.Samples.Tools, func(t ToolSample) bool { return t.Name == name || t.Like == name }); i >= 0 {
			return f.Samples.Tools[i]
		}
	}
	return ToolSample{Name: named.Name, Input: "{}", Response: `[{"type":"text","text":"done"}]`}
}

// SampleTools names the tools that have a realistic [Facts.Sample], the shell tool first.
func (f *Facts) SampleTools() []string {
	names := make([]string, len(f.Samples.Tools))
	for i, t := range f.Samples.Tools {
		names[i] = t.Name
	}
	return names
}

// escape returns text as the inside of a JSON string.
func escape(text string) string {
	quoted := settings.Quote(text)
	return quoted[1 : len(quoted)-1]
}
