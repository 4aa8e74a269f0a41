package swap

import (
	"cmp"
	"encoding/base64"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/settings"
)

// A prefixRoute is an agent's prefix, and the setting that holds it.
type prefixRoute struct {
	agent.Prefixer
	variable, file string
}

// prefixOf returns nil for an agent that has no prefix.
func prefixOf(a agent.Agent) *prefixRoute {
	prefixer, ok := a.(agent.Prefixer)
	if !ok {
		return nil
	}
	variable, file := prefixer.Prefix()
	return &prefixRoute{prefixer, variable, file}
}

// prefixKeptIn returns the route whose setting belongs in a file, or nil.
func prefixKeptIn(path string) *prefixRoute {
	for _, a := range agents.All() {
		if p := prefixOf(a); p != nil && p.file == filepath.Base(path) {
			return p
		}
	}
	return nil
}

// fileIn returns the path of the file that sets the prefix for a folder.
func (p *prefixRoute) fileIn(dir string) string { return filepath.Join(dir, p.Facts().Folder, p.file) }

// earlier returns the prefix that the agent would have without the swap.
func (p *prefixRoute) earlier(config *settings.Config) string {
	chained := ""
	for _, f := range slices.Backward(config.Files) {
		prefix, set := f.Env[p.variable]
		switch earlier := undoOf(prefix).earlierLiteral(); {
		case !set || f.Dropped:
		case !isShim(prefix):
			return prefix
		case earlier != "":
			return settings.Unquote(earlier)
		default:
			// It may have come from the environment of another terminal.
			chained = cmp.Or(chained, behindShim(prefix))
		}
	}
	return cmp.Or(behindShim(os.Getenv(p.variable)), chained)
}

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
	if !ok || err != nil || jsontext.Value(text).Kind() != '"' || !jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true)) {
		return ""
	}
	return string(text)
}

// parts returns a file's top object, its env and the prefix. Each may be nil.
func (p *prefixRoute) parts(content []byte) (root, env, prefix *settings.Node, err error) {
	root, err = settings.ParseJSON(content, func(f *settings.File) {
		f.Check(f.Root, settings.DropsFile, settings.Typed(settings.Object, "env"))
		f.Check(f.Root.Get("env"), settings.DropsFile, settings.Typed(settings.String, p.variable))
	})
	return root, root.Get("env"), root.Get("env", p.variable), err
}

// in returns the prefix that a file sets, if it sets one.
func (p *prefixRoute) in(content []byte) (prefix string, set bool) {
	_, _, value, _ := p.parts(content)
	return value.Str(), value != nil
}

// set points the prefix at the shim that install makes for the edit.
func (p *prefixRoute) set(content []byte, install func(undo) (string, error)) ([]byte, error) {
	root, env, prefix, err := p.parts(content)
	var u undo
	switch {
	case err != nil:
		return nil, err
	case content == nil:
		u = madeFile
	case root == nil:
		u = madeObject
	case env == nil:
		u = madeEnv
	case prefix == nil:
		u = madeKey
	case isShim(prefix.Text):
		u = undoOf(prefix.Text)
	default:
		u = replacedValue(prefix.Literal(content))
	}
	shim, err := install(u)
	switch object := "{\n  \"env\": {\n    " + settings.Quote(p.variable) + ": " + settings.Quote(shim) + "\n  }\n}"; {
	case err != nil:
		return nil, err
	case content == nil:
		return []byte(object + "\n"), nil
	case root == nil:
		return slices.Concat(content, []byte(object)), nil
	}
	return settings.Apply(content, root.Put(content, settings.Quote(shim), "env", p.variable)), nil
}

// replace changes the value of a prefix that is set.
func (p *prefixRoute) replace(content []byte, value string) ([]byte, error) {
	_, _, prefix, err := p.parts(content)
	if err != nil || prefix == nil {
		return content, err
	}
	return settings.Apply(content, prefix.Replace(settings.Quote(value))), nil
}

// remove reverses set. What was made stays if others have added to it.
func (p *prefixRoute) remove(content []byte, u undo) ([]byte, error) {
	root, env, prefix, err := p.parts(content)
	switch {
	case err != nil || prefix == nil:
		return content, err
	case u.earlierLiteral() != "":
		return settings.Apply(content, prefix.Replace(u.earlierLiteral())), nil
	case u == madeKey || len(env.Children) > 1:
		return settings.Apply(content, settings.RemoveMember(content, prefix)), nil
	case len(root.Children) == 1 && u == madeObject:
		return settings.Apply(content, root.Replace("")), nil
	case len(root.Children) == 1 && (u == madeFile || u == madeFolder):
		return nil, nil
	}
	return settings.Apply(content, settings.RemoveMember(content, env)), nil
}

// undoFor says how to take the swap's prefix out of a file's content, if it is there.
func (p *prefixRoute) undoFor(r record, content []byte) (undo, bool) {
	prefix, set := p.in(content)
	if isShim(prefix) {
		return undoOf(prefix), true
	}
	return undoOf(r.Shim), set && r.Interim != nil && *r.Interim == prefix
}
