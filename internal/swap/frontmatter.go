package swap

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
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

// maxYAMLEntries bounds the entries of a file that are rewritten, as the file is parsed again for each.
const maxYAMLEntries = 100

// wrapFrontMatter leaves an entry alone unless the edited file reads back as
// intended. That rules out those in flow style, and those that share text by anchors.
func wrapFrontMatter(content []byte, wrap wrapper) []byte {
	entries := yamlEntries(content)
	for i, e := range entries[:min(len(entries), maxYAMLEntries)] {
		to, ok := wrap(e.event, e.Entry)
		if !ok {
			continue
		}
		current := yamlEntries(content) // earlier edits have moved the lines
		edited := current[i].rewriteYAML(content, to)
		current[i].Entry = to
		same := func(a, b entry) bool { return reflect.DeepEqual(a.Entry, b.Entry) }
		if slices.EqualFunc(yamlEntries(edited), current, same) && bytes.Equal(unwrapFrontMatter(edited), unwrapFrontMatter(content)) {
			content = edited
		}
	}
	return content
}

// frontMatterEnd returns the index of the closing "---", or 0.
func frontMatterEnd(lines []string) int {
	isFence := func(line string) bool { return strings.TrimSpace(strings.TrimPrefix(line, settings.UTF8BOM)) == "---" }
	if len(lines) == 0 || !isFence(lines[0]) {
		return 0
	}
	return 1 + slices.IndexFunc(lines[1:], isFence)
}

func yamlEntries(content []byte) []entry {
	return entriesIn(settings.Parse(func(f *settings.File) { f.Decode(settings.Lenient) }, ".md", "", content).Root, "")
}

// rewriteYAML replaces the command and args fields, the later one first.
func (e entry) rewriteYAML(content []byte, to wrapped.Entry) []byte {
	if bytes.HasPrefix(content[min(e.node.Start, len(content)):], []byte("{")) {
		return content // in flow style a line can hold other fields
	}
	lines := slices.Collect(strings.Lines(string(content)))
	for _, field := range slices.Backward(e.node.Children) {
		before := content[:min(field.At, len(content))]
		line, indent := bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n')-1
		switch {
		case field == e.command:
			lines = replaceField(lines, line, indent, "command: "+settings.Quote(to.Command))
		case field == e.args && to.Args != nil:
			args := make([]string, len(to.Args))
			for i, arg := range to.Args {
				args[i] = settings.Quote(arg)
			}
			lines = replaceField(lines, line, indent, "args: ["+strings.Join(args, ", ")+"]")
		}
	}
	return []byte(strings.Join(lines, ""))
}

// replaceField takes a field to last until a line that is indented no further than
// its key, the items of a list aside.
func replaceField(lines []string, first, indent int, field string) []string {
	limit := frontMatterEnd(lines)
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
	added := lines[first][:indent] + field + addedMark + newline
	for i := first; i < end; i++ {
		lines[i] = keptMark + lines[i]
	}
	return slices.Insert(lines, first, added)
}
