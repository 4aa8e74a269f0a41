package swap

import (
	"fmt"
	"slices"

	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// A wrapper returns the wrapped form of an event's entry, or false to leave it be.
// Entries are picked by what they say and not by where they are, because the agent
// may reorder a file at any moment.
type wrapper func(event string, e wrapped.Entry) (wrapped.Entry, bool)

func wrapNone(_ string, e wrapped.Entry) (wrapped.Entry, bool) { return e, false }

// rewrap takes hookcap out of all of a file's entries, then wraps those that wrap picks.
func rewrap(path string, content []byte, wrap wrapper) ([]byte, error) {
	if settings.FormatOf(path) == settings.FrontMatter {
		return wrapFrontMatter(unwrapFrontMatter(content), wrap), nil
	}
	content, err := removeObservers(content)
	if err != nil {
		return nil, err
	}
	for _, edit := range []func(entry, []byte) []settings.Splice{
		entry.unwrap,
		func(e entry, content []byte) []settings.Splice { return e.wrap(content, wrap) },
	} {
		root, err := settings.ParseJSON(content)
		if err != nil {
			return nil, err
		}
		var splices []settings.Splice
		for _, e := range entriesIn(root, "") {
			splices = append(splices, edit(e, content)...)
		}
		content = settings.Apply(content, splices...)
	}
	return content, nil
}

// entryKey is equal for entries of one file that are wrapped alike.
func entryKey(event string, e wrapped.Entry) string {
	return fmt.Sprintf("%q %q %q %q %t", event, e.Command, e.Shell, e.Args, e.Args != nil)
}

// An entry is a command hook, with the places of its parts.
type entry struct {
	wrapped.Entry
	event               string
	node, command, args *settings.Node
}

// entriesIn finds the command hooks at or below a value. It goes by their shape, and not by
// what an agent would load, so that a swap comes out of a file whatever else has become of it.
func entriesIn(n *settings.Node, event string) (entries []entry) {
	if n == nil {
		return nil
	}
	e := entry{event: event, node: n, command: n.Get("command"), args: n.Get("args")}
	e.Entry = wrapped.Entry{Command: e.command.Str(), Args: e.args.Strings(), Shell: n.Get("shell").Str()}
	if kind := n.Get("type"); event != "" && e.command.Is(settings.String) && (kind == nil || kind.Str() == "command") &&
		(e.Args == nil || e.args.IsStrings()) {
		return []entry{e}
	}
	entries = entriesIn(n.Overrides, event)
	if n.Is(settings.Array) && n.Key != "hooks" {
		event = n.Key
	}
	for _, child := range n.Children {
		entries = append(entries, entriesIn(child, event)...)
	}
	return entries
}

// wrap moves the bytes of an exec-form command into args, and leaves those of its
// arguments where they are.
func (e entry) wrap(content []byte, wrap wrapper) []settings.Splice {
	to, ok := wrap(e.event, e.Entry)
	if !ok {
		return nil
	}
	if e.Args == nil {
		return []settings.Splice{e.command.Replace(respell(e.command.Literal(content), to.Command))}
	}
	added := ""
	for _, arg := range to.Args[:len(to.Args)-len(e.Args)-1] {
		added += settings.Quote(arg) + ", "
	}
	added += e.command.Literal(content)
	at := e.args.Start + 1
	if args := e.args.Items(); len(args) > 0 {
		at, added = args[0].Start, added+", "
	}
	return []settings.Splice{e.command.Replace(settings.Quote(to.Command)), {Start: at, End: at, Text: added}}
}

func (e entry) unwrap(content []byte) []settings.Splice {
	original, ok := wrapped.Original(e.Entry)
	if !ok {
		return nil
	}
	if e.Args == nil {
		return []settings.Splice{e.command.Replace(respell(e.command.Literal(content), original.Command))}
	}
	args := e.args.Items()
	command := slices.Index(e.Args, "--") + 1
	end := args[command].End
	if command+1 < len(args) {
		end = args[command+1].Start
	}
	return []settings.Splice{e.command.Replace(args[command].Literal(content)), {Start: args[0].Start, End: end}}
}
