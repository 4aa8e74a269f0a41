package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/jsonstr"
)

// What the rules share for reading a call's payload.

// A field is a value in the payload, with its dotted path.
type field struct {
	path string
	gjson.Result
}

// fieldsOf returns the values of a payload, down to the keys of the tool's input and response.
func fieldsOf(p agent.Payload) (all []field) {
	for key, value := range gjson.ParseBytes(p.JSON()).ForEach {
		all = append(all, field{key.Str, value})
		for inner, value := range value.ForEach {
			if inner.Type == gjson.String {
				all = append(all, field{key.Str + "." + inner.Str, value})
			}
		}
	}
	return all
}

// texts returns the fields that are strings.
func (r *run) texts() []field {
	return slices.DeleteFunc(fieldsOf(r.payload), func(f field) bool { return f.Type != gjson.String })
}

// firstText returns the first of some paths at which the payload has a string, and that string.
func (r *run) firstText(paths []string) (path, text string) {
	path = jsonstr.First(r.payload.Raw, paths...)
	return path, r.payload.Get(path)
}

// with is the call with another string at a path of its payload.
func (r *run) with(path, text string) Change {
	return Change{Stdin: jsonstr.Set(r.payload.Raw, path, text)}
}

func lastKey(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// literally returns the pattern for a stranger's text, which need not be valid UTF-8.
func literally(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")) }
