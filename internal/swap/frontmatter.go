package swap

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"hookcap/internal/wrapped"
)

// YAML has too many ways to spell a string for one to be edited inside. So a field
// of a skill's or an agent's hook is replaced by a marked line, and the lines that
// it had stay below as comments.
const (
	addedMark = " # hookcap: added"
	keptMark  = "#hookcap-was:"
)

func unwrapFrontMatter(content []byte) []byte {
	lines := slices.Collect(strings.Lines(string(content)))
	for i := frontMatterEnd(lines) - 1; i > 0; i-- {
		if kept, ok := strings.CutPrefix(lines[i], keptMark); ok {
			if lines[i] = kept; strings.HasSuffix(strings.TrimRight(lines[i-1], "\r\n"), addedMark) {
				lines[i-1] = ""
			}
		}
	}
	return []byte(strings.Join(lines, ""))
}

// wrapFrontMatter leaves an entry alone unless the edited file reads back as
// intended. That rules out those in flow style, and those that share text by anchors.
func wrapFrontMatter(content []byte, wrap wrapper) []byte {
	for i, e := range yamlEntries(content) {
		to, ok := wrap(e.event, e.Entry)
		if !ok {
			continue
		}
		current := yamlEntries(content) // earlier edits have moved the lines
		edited := current[i].rewrite(content, to)
		current[i].Entry = to
		same := func(a, b yamlEntry) bool { return reflect.DeepEqual(a.Entry, b.Entry) }
		if slices.EqualFunc(yamlEntries(edited), current, same) && bytes.Equal(unwrapFrontMatter(edited), unwrapFrontMatter(content)) {
			content = edited
		}
	}
	return content
}

// frontMatterEnd returns the index of the closing "---", or 0.
func frontMatterEnd(lines []string) int {
	isFence := func(line string) bool { return strings.TrimSpace(strings.TrimPrefix(line, bom)) == "---" }
	if len(lines) == 0 || !isFence(lines[0]) {
		return 0
	}
	return 1 + slices.IndexFunc(lines[1:], isFence)
}

type yamlEntry struct {
	wrapped.Entry
	event string
	node  yaml.Node
}

func yamlEntries(content []byte) []yamlEntry {
	lines := slices.Collect(strings.Lines(string(content)))
	var top struct{ Hooks yaml.Node }
	if yaml.Unmarshal([]byte(strings.Join(lines[:frontMatterEnd(lines)], "")), &top) != nil {
		return nil
	}
	var entries []yamlEntry
	for pair := range slices.Chunk(top.Hooks.Content, 2) {
		var groups []struct{ Hooks []yaml.Node }
		_ = pair[len(pair)-1].Decode(&groups) // a group of another shape has no entries
		for _, group := range groups {
			for _, node := range group.Hooks {
				var hook struct {
					Type          string
					wrapped.Entry `yaml:",inline"`
				}
				if node.Decode(&hook) == nil && hook.Type == "command" {
					entries = append(entries, yamlEntry{hook.Entry, pair[0].Value, node})
				}
			}
		}
	}
	return entries
}

// rewrite replaces the command and args fields, the later one first.
func (e yamlEntry) rewrite(content []byte, to wrapped.Entry) []byte {
	if e.node.Style&yaml.FlowStyle != 0 {
		return content
	}
	lines := slices.Collect(strings.Lines(string(content)))
	for i := len(e.node.Content) - 2; i >= 0; i -= 2 {
		switch key := e.node.Content[i]; {
		case key.Value == "command":
			lines = replaceField(lines, key, quote(to.Command))
		case key.Value == "args" && to.Args != nil:
			args := make([]string, len(to.Args))
			for i, arg := range to.Args {
				args[i] = quote(arg)
			}
			lines = replaceField(lines, key, "["+strings.Join(args, ", ")+"]")
		}
	}
	return []byte(strings.Join(lines, ""))
}

// replaceField takes a field to last until a line that is indented no further than
// its key, the items of a list aside.
func replaceField(lines []string, key *yaml.Node, value string) []string {
	first, indent, limit := key.Line-1, key.Column-1, frontMatterEnd(lines)
	if first >= limit || indent > len(lines[first]) {
		return lines // YAML counts line breaks that this file does not
	}
	end := first + 1
	for i := end; i < limit; i++ {
		text := strings.TrimLeft(lines[i], " ")
		if depth := len(lines[i]) - len(text); depth > indent || depth == indent && strings.IndexAny(text, "-]") == 0 {
			end = i + 1
		} else if strings.TrimSpace(text) != "" && text[0] != '#' {
			break
		}
	}
	newline := lines[first][len(strings.TrimRight(lines[first], "\r\n")):]
	added := lines[first][:indent] + key.Value + ": " + value + addedMark + newline
	for i := first; i < end; i++ {
		lines[i] = keptMark + lines[i]
	}
	return slices.Insert(lines, first, added)
}
