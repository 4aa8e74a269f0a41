package rules

import (
	"github.com/tidwall/gjson"

	"hookcap/internal/lazy"
)

const (
	parsedAnObject lazy.Pattern = `the JSON object must be str, bytes or bytearray, not dict|only strings can be parsed|"\[object Object\]" is not valid JSON`
	indexedAString lazy.Pattern = `string indices must be integers|'str' object has no attribute 'get'|Cannot index string with`
)

// encodedInput finds a hook that takes the tool's input for JSON inside a string where it is an object, or the other way round.
func encodedInput(r *run) *report {
	const fix = "take both forms: parse the value only if it is a string"
	name := r.payload.Fields.Input
	if name == "" || r.stderr == "" {
		return nil
	}
	switch input := gjson.GetBytes(r.payload.Raw, name); {
	case input.IsObject():
		return r.faultIfSaid(parsedAnObject, "the hook parses "+name+" as JSON, but it is an object already", fix)
	case gjson.Parse(input.Str).IsObject():
		return r.faultIfSaid(indexedAString, name+" is JSON inside a string here, not an object", fix)
	}
	return nil
}
