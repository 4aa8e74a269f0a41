package settings

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	maxFrontMatter = 256 << 10
	maxYAMLNodes   = 100000 // bounds what aliases can expand to
)

// decodeFrontMatter returns the "hooks" key of a Markdown file's front matter,
// in an object; nil when there is none.
func (f *File) decodeFrontMatter(src []byte) *Node {
	front := frontMatter(src)
	switch {
	case front == nil && MayHaveHooks(src):
		f.Report(Syntax, DropsFile, 0, "", `the front matter needs a "---" line before and after it, and lines that end in LF or CRLF`)
		return nil
	case !bytes.Contains(front, []byte("hooks")):
		return nil
	case len(front) > maxFrontMatter:
		f.Report(Unreadable, DropsFile, 0, "", "cannot be read: its front matter is larger than %d KiB", maxFrontMatter>>10)
		return nil
	}
	if front[0] != '-' && hooksBlock(front) != nil {
		f.Report(Misplaced, DropsFile, 0, "", `front matter must start with "---" on the first line`)
	}
	var doc yaml.Node
	err := yaml.Unmarshal(front, &doc)
	if err != nil {
		// The agent forgives tabs, and prose that is not YAML, such as a colon in a
		// description; but prose only where lines end in a bare LF.
		front = Untab(front)
		block := hooksBlock(front)
		if block == nil {
			return nil
		}
		if blockErr := yaml.Unmarshal(block, &doc); blockErr != nil {
			f.reportYAML(blockErr, "")
			return nil
		}
		if err = yaml.Unmarshal(front, new(yaml.Node)); err != nil && bytes.Contains(front, []byte("\r\n")) {
			f.reportYAML(err, "; with CRLF line ends, such a value needs quotes")
		}
	}
	if len(doc.Content) == 0 {
		return nil
	}
	budget := maxYAMLNodes
	root := f.yamlTree(doc.Content[0], &budget)
	if budget < 0 {
		f.Report(Unreadable, DropsFile, 0, "", "the front matter expands to more than %d values", maxYAMLNodes)
		return nil
	}
	if hooks := root.Get("hooks"); hooks != nil && !hooks.Is(Null) {
		return &Node{Type: Object, Children: []*Node{hooks}}
	}
	return nil
}

func (f *File) reportYAML(err error, hint string) {
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	f.Report(Syntax, DropsFile, f.offset(line, 1), "", "%s%s", message, hint)
}

// Untab turns each tab that starts a line into two spaces.
func Untab(front []byte) []byte {
	var spaced []byte
	for line := range bytes.Lines(front) {
		rest := bytes.TrimLeft(line, "\t")
		spaced = append(append(spaced, bytes.Repeat([]byte("  "), len(line)-len(rest))...), rest...)
	}
	return spaced
}

// frontMatter returns the text before the closing "---". It keeps the opening
// one, and blank lines before it, so that lines are numbered as in the file.
func frontMatter(src []byte) []byte {
	blank, start, end := 0, 0, 0
	for line := range bytes.Lines(src) {
		switch content := string(bytes.TrimSpace(line)); {
		case start > 0 && content == "---":
			return slices.Concat(bytes.Repeat([]byte("\n"), blank), []byte("---\n"), src[start:end])
		case content == "---":
			start = end + len(line)
		case start == 0 && content != "":
			return nil
		case start == 0:
			blank++
		}
		end += len(line)
	}
	return nil
}

// hooksBlock blanks every line outside the top-level "hooks" key.
func hooksBlock(front []byte) []byte {
	var block []byte
	inside, found := false, false
	for line := range bytes.Lines(front) {
		if !strings.ContainsRune(" \t\r\n#", rune(line[0])) {
			inside = bytes.HasPrefix(line, []byte("hooks:"))
			found = found || inside
		}
		if !inside {
			line = []byte("\n")
		}
		block = append(block, line...)
	}
	if !found {
		return nil
	}
	return block
}

func (f *File) yamlTree(y *yaml.Node, budget *int) *Node {
	n := &Node{Type: String, At: f.yamlOffset(y), Text: y.Value}
	n.Start = n.At
	if *budget--; *budget < 0 {
		return n
	}
	switch tag := y.ShortTag(); {
	case y.Kind == yaml.AliasNode:
		n = f.yamlTree(y.Alias, budget)
		n.End = 0 // its bytes are shared with the anchor
		return n
	case y.Kind == yaml.MappingNode:
		n.Type = Object
		for i := 0; i+1 < len(y.Content) && *budget >= 0; i += 2 {
			key, member := y.Content[i], f.yamlTree(y.Content[i+1], budget)
			member.Key, member.At = key.Value, f.yamlOffset(key)
			n.Children = append(n.Children, member)
		}
		n.Children = lastOfEachKey(n.Children)
	case y.Kind == yaml.SequenceNode:
		n.Type = Array
		for i := 0; i < len(y.Content) && *budget >= 0; i++ {
			n.Children = append(n.Children, f.yamlTree(y.Content[i], budget))
		}
	case tag == "!!null":
		n.Type, n.Text = Null, "null"
	case tag == "!!bool":
		n.Type, n.Text = Bool, strconv.FormatBool(strings.EqualFold(y.Value, "true"))
	case tag == "!!int" || tag == "!!float":
		n.Type = Number
	}
	// The parser gives no end, so a scalar has one only where it is spelled plainly.
	for _, spelling := range []string{y.Value, Quote(y.Value), "'" + strings.ReplaceAll(y.Value, "'", "''") + "'"} {
		if y.Kind == yaml.ScalarNode && spelling != "" && bytes.HasPrefix(f.Raw[min(n.Start, len(f.Raw)):], []byte(spelling)) {
			n.End = n.Start + len(spelling)
		}
	}
	return n
}

// yamlOffset stays on the node's line, though Untab has moved its columns.
func (f *File) yamlOffset(y *yaml.Node) int {
	at := f.offset(y.Line, y.Column)
	if y.Line < len(f.lineStarts) {
		return min(at, f.lineStarts[y.Line]-1)
	}
	return at
}

// MayHaveHooks reports whether a Markdown file is worth parsing. Most are not.
func MayHaveHooks(markdown []byte) bool {
	if isUTF16(markdown) {
		markdown = fromUTF16(markdown)
	}
	markdown = blankBOM(markdown)
	if front := frontMatter(markdown); front != nil {
		return bytes.Contains(front, []byte("hooks"))
	}
	// Front matter that is opened and never closed is a mistake to report.
	return bytes.HasPrefix(bytes.TrimSpace(markdown), []byte("---")) &&
		(bytes.Contains(markdown, []byte("\nhooks:")) || bytes.Contains(markdown, []byte("\rhooks:")))
}
