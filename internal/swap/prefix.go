package swap

import (
	"encoding/base64"
	"path"
	"strings"

	"github.com/tailscale/hujson"

	"hookcap/internal/host"
)

// An undo says what setting the prefix did to a settings file. It is the name of
// the shim's folder, and so part of the setting itself: the file needs nothing
// else to be put back, even when hookcap's folder is lost.
type undo string

// What had to be made, each with all that follow it.
const (
	madeFolder undo = "made-folder"
	madeFile   undo = "made-file"
	madeObject undo = "made-object" // the file was blank
	madeEnv    undo = "made-env"
	madeKey    undo = "made-key"

	// replaced is followed by the earlier JSON literal, in base64url.
	replaced undo = "was-"
)

func replacedValue(literal string) undo {
	const longestName = 200 // file systems allow 255 bytes
	name, rest := string(replaced), base64.RawURLEncoding.EncodeToString([]byte(literal))
	for ; len(rest) > longestName; rest = rest[longestName:] {
		name += rest[:longestName] + "/"
	}
	return undo(name + rest)
}

func undoOf(shimPath string) undo {
	dir := path.Dir(shimPath)
	if at := strings.LastIndex(dir, "/shim/"); at >= 0 {
		return undo(dir[at+len("/shim/"):])
	}
	return madeKey
}

// earlierLiteral returns the value that the prefix replaced in its own file, or "".
func (u undo) earlierLiteral() string {
	encoded, ok := strings.CutPrefix(string(u), string(replaced))
	text, err := base64.RawURLEncoding.DecodeString(strings.ReplaceAll(encoded, "/", ""))
	if !ok || err != nil || hujson.Literal(text).Kind() != '"' || !hujson.Literal(text).IsValid() {
		return ""
	}
	return string(text)
}

// prefixParts returns the top object, its env and the prefix. The last two may be nil.
func prefixParts(content []byte) (root, env, prefix *hujson.Value, err error) {
	top, err := parseJSON(content)
	if err != nil {
		return nil, nil, nil, err
	}
	env = member(&top, "env")
	prefix = member(env, host.Claude.PrefixVar)
	switch {
	case env != nil && !isKind(env, '{'):
		err = errorAt(content, env.StartOffset, `"env" must be an object`)
	case prefix != nil && !isKind(prefix, '"'):
		err = errorAt(content, prefix.StartOffset, host.Claude.PrefixVar+" must be a string")
	}
	return &top, env, prefix, err
}

// prefixIn returns the prefix that a settings file sets, if it sets one.
func prefixIn(content []byte) (prefix string, set bool) {
	_, _, value, _ := prefixParts(content)
	return stringOf(value), isKind(value, '"')
}

// setPrefix points the prefix at the shim that install makes for the edit.
func setPrefix(content []byte, install func(undo) (string, error)) ([]byte, error) {
	u, edit, err := planPrefix(content)
	if err != nil {
		return nil, err
	}
	shimPath, err := install(u)
	if err != nil {
		return nil, err
	}
	return applySplices(content, edit(quote(shimPath))), nil
}

func planPrefix(content []byte) (undo, func(value string) splice, error) {
	name := host.Claude.PrefixVar
	if isBlank(content) {
		u, end := madeObject, ""
		if content == nil {
			u, end = madeFile, "\n"
		}
		return u, func(value string) splice {
			return splice{len(content), len(content), "{\n  \"env\": {\n    " + quote(name) + ": " + value + "\n  }\n}" + end}
		}, nil
	}
	root, env, prefix, err := prefixParts(content)
	switch {
	case err != nil:
		return "", nil, err
	case env == nil:
		return madeEnv, func(value string) splice { return addMember(root, "env", "{"+quote(name)+": "+value+"}") }, nil
	case prefix == nil:
		return madeKey, func(value string) splice { return addMember(env, name, value) }, nil
	}
	u := replacedValue(literal(prefix))
	if isShim(stringOf(prefix)) {
		u = undoOf(stringOf(prefix))
	}
	return u, func(value string) splice { return replace(prefix, value) }, nil
}

// replacePrefix changes the value of a prefix that is set.
func replacePrefix(content []byte, value string) ([]byte, error) {
	_, _, prefix, err := prefixParts(content)
	if err != nil || prefix == nil {
		return content, err
	}
	return applySplices(content, replace(prefix, quote(value))), nil
}

// removePrefix reverses setPrefix. What was made stays if others have added to it.
func removePrefix(content []byte, u undo) ([]byte, error) {
	root, env, prefix, err := prefixParts(content)
	switch {
	case err != nil || prefix == nil:
		return content, err
	case u.earlierLiteral() != "":
		return applySplices(content, replace(prefix, u.earlierLiteral())), nil
	case u == madeKey || len(members(env)) > 1:
		return applySplices(content, removeMember(env, prefix)), nil
	case len(members(root)) == 1 && u == madeObject:
		return applySplices(content, replace(root, "")), nil
	case len(members(root)) == 1 && (u == madeFile || u == madeFolder):
		return nil, nil
	}
	return applySplices(content, removeMember(root, env)), nil
}
