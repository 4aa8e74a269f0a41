package settings

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxYAMLNodes bounds what aliases can expand to.
const maxYAMLNodes = 100000

// decodeFrontMatter returns the "hooks" key of a Markdown file's front matter,
// in an object; nil when there is none.
func (f *File) decodeFrontMatter(src []byte) *node {
	front := frontMatter(src)
	if !bytes.Contains(front, []byte("hooks")) {
		return nil
	}
	var doc yaml.Node
	err := yaml.Unmarshal(front, &doc)
	if err != nil {
		// The host forgives prose that is not YAML, such as a colon in a description.
		block := hooksBlock(front)
		if block == nil {
			return nil
		}
		err = yaml.Unmarshal(block, &doc)
	}
	if err != nil {
		line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
			_, message, _ = strings.Cut(message, ": ")
		}
		f.report(Syntax, DropsFile, f.offset(line, 1), "", "%s", message)
		return nil
	}
	if len(doc.Content) == 0 {
		return nil
	}
	budget := maxYAMLNodes
	root := f.yamlTree(doc.Content[0], &budget)
	if budget < 0 {
		f.report(Unreadable, DropsFile, 0, "", "the front matter expands to more than %d values", maxYAMLNodes)
		return nil
	}
	if hooks := root.get("hooks"); hooks != nil && !hooks.is(null) {
		return &node{kind: object, children: []*node{hooks}}
	}
	return nil
}

// frontMatter returns the text before the closing "---". It keeps the opening
// one, so that lines are numbered as in the file.
func frontMatter(src []byte) []byte {
	size := 0
	for line := range bytes.Lines(src) {
		fence := string(bytes.TrimSpace(line)) == "---"
		if size == 0 && !fence {
			return nil
		}
		if size > 0 && fence {
			return slices.Concat([]byte("---"), src[bytes.IndexByte(src, '\n'):size])
		}
		size += len(line)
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

func (f *File) yamlTree(y *yaml.Node, budget *int) *node {
	n := &node{kind: text, at: f.offset(y.Line, y.Column), text: y.Value}
	if *budget--; *budget < 0 {
		return n
	}
	switch tag := y.ShortTag(); {
	case y.Kind == yaml.AliasNode:
		return f.yamlTree(y.Alias, budget)
	case y.Kind == yaml.MappingNode:
		n.kind = object
		for i := 0; i+1 < len(y.Content) && *budget >= 0; i += 2 {
			key, member := y.Content[i], f.yamlTree(y.Content[i+1], budget)
			member.key, member.at = key.Value, f.offset(key.Line, key.Column)
			n.children = append(n.children, member)
		}
		n.children = lastOfEachKey(n.children)
	case y.Kind == yaml.SequenceNode:
		n.kind = array
		for i := 0; i < len(y.Content) && *budget >= 0; i++ {
			n.children = append(n.children, f.yamlTree(y.Content[i], budget))
		}
	case tag == "!!null":
		n.kind, n.text = null, "null"
	case tag == "!!bool":
		n.kind, n.text = boolean, strconv.FormatBool(strings.EqualFold(y.Value, "true"))
	case tag == "!!int" || tag == "!!float":
		n.kind = number
	}
	return n
}
