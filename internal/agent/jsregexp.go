package agent

import (
	"errors"
	"strings"

	"github.com/dlclark/regexp2"
)

// JavaScript is the Engine that compiles a pattern as new RegExp(pattern) does.
func JavaScript(pattern string) (Search, error) {
	pattern, err := withoutDotNet(pattern)
	if err != nil {
		return nil, err
	}
	re, err := regexp2.Compile(pattern, regexp2.ECMAScript)
	if err != nil {
		cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, errors.New(cause)
	}
	re.MatchTimeout = matchTimeout
	return func(text string) (bool, error) {
		found, err := re.MatchString(text)
		if err != nil {
			return false, ErrTooSlow
		}
		return found, nil
	}, nil
}

// withoutDotNet removes the meanings that regexp2 has from .NET and that JavaScript lacks.
func withoutDotNet(pattern string) (string, error) {
	var out strings.Builder
	inClass := false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			// These are plain letters to JavaScript.
			if i++; strings.IndexByte("AGPZaepz", pattern[i]) < 0 {
				out.WriteByte('\\')
			}
		case c == '[' && inClass:
			out.WriteByte('\\')
		case c == '[' || c == ']':
			inClass = c == '['
		case !inClass && strings.HasPrefix(pattern[i:], "(?") && !opensJavaScriptGroup(pattern[i+2:]):
			return "", errors.New("JavaScript has no such (? group")
		}
		out.WriteByte(pattern[i])
	}
	return out.String(), nil
}

// opensJavaScriptGroup reports whether rest can follow "(?".
func opensJavaScriptGroup(rest string) bool {
	return strings.HasPrefix(strings.TrimLeft(rest, "ims-"), ":") || strings.IndexAny(rest, "=!<") == 0
}
