package trace

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/files"
	"hookcap/internal/lazy"
)

const (
	// jqChoice is a path from the top of jq's input, with those that stand in for it.
	jqChoice     lazy.Pattern = `(?:^|[\s(,\[])((?:\.[A-Za-z_]\w*\??)+(?:\s*//\s*(?:\.[A-Za-z_]\w*\??)+)*)`
	defaultsTrue lazy.Pattern = `\.([\w.]+)\s*//\s*"?true\b`
	variableName lazy.Pattern = `\$\{?(\w+)`
	otherInput   lazy.Pattern = `\|\s*jq\b|\bjq\b.*<`
	fromCat      lazy.Pattern = `\bcat\s*(?:-\s*)?\|`
)

// jq notes the paths that a filter reads in vain.
func (p *reader) jq(s *shellState, e Event) {
	operands := slices.DeleteFunc(slices.Clone(e.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if len(operands) == 0 || len(operands) > 2 || slices.Contains(e.Args, "-n") {
		return
	}
	input, isPayload := p.jqInput(s, e, operands[1:])
	if path := defaultsTrue.Group(operands[0]); path != "" && gjson.GetBytes(input, path).Type == gjson.False {
		p.add(e, Error, "jq", "."+path+" is false, and // replaced it")
	}
	filter, _, _ := strings.Cut(operands[0], "|")
	for _, choice := range jqChoice.Regexp().FindAllStringSubmatch(filter, -1) {
		paths := strings.Fields(strings.NewReplacer("//", " ", "?", "").Replace(choice[1]))
		switch path := paths[0][1:]; {
		case slices.ContainsFunc(paths, func(path string) bool { return gjson.GetBytes(input, path[1:]).Exists() }):
		case isPayload:
			p.add(e, Missing, path, "")
		case nestedPath(input, path) != "":
			p.add(e, Nested, path, nestedPath(input, path))
		}
	}
}

// jqInput returns what a call of jq reads, as far as its line tells: the payload, or a file.
func (p *reader) jqInput(s *shellState, e Event, paths []string) (input []byte, isPayload bool) {
	isPayload = len(paths) == 0 && (!otherInput.In(e.Code) || fromCat.In(e.Code))
	for _, use := range variableName.Regexp().FindAllStringSubmatch(e.Code, -1) {
		if value := s.values[use[1]]; value == string(bytes.TrimSpace(p.Payload)) && len(paths) == 0 {
			isPayload = true
		} else if strings.HasSuffix(value, ".jsonl") {
			paths = append(paths, value)
		}
	}
	if isPayload {
		return p.Payload, true
	} else if len(paths) > 0 {
		input, _ = files.Read(p.absolute(paths[0])) // what cannot be read has no keys
	}
	return input, false
}

// nestedPath returns where the lines of a JSON file have a path one level down, if none has it at the top.
func nestedPath(lines []byte, path string) (found string) {
	for line := range bytes.Lines(lines) {
		object := gjson.ParseBytes(line)
		if object.Get(path).Exists() {
			return ""
		}
		for key, inner := range object.ForEach {
			if inner.IsObject() && inner.Get(path).Exists() {
				found = key.Str + "." + path
			}
		}
	}
	return found
}
