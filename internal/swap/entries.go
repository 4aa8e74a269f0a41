package swap

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"hookcap/internal/wrapped"
)

// A wrapper returns the wrapped form of an event's entry, or false to leave it be.
// Entries are picked by what they say and not by where they are, because the agent
// may reorder a file at any moment.
type wrapper func(event string, e wrapped.Entry) (wrapped.Entry, bool)

// rewrap takes hookcap out of all of a file's entries, then wraps those that wrap picks.
func rewrap(path string, content []byte, wrap wrapper) ([]byte, error) {
	if isBlank(content) {
		return content, nil
	}
	if isMarkdown(path) {
		return wrapFrontMatter(unwrapFrontMatter(content), wrap), nil
	}
	content, err := editEntries(content, jsonEntry.unwrap)
	if err != nil {
		return nil, err
	}
	return editEntries(content, func(e jsonEntry) []splice { return e.wrap(wrap) })
}

func wrapNone(_ string, e wrapped.Entry) (wrapped.Entry, bool) { return e, false }

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// entryKey is equal for entries of one file that are wrapped alike.
func entryKey(event string, e wrapped.Entry) string {
	return fmt.Sprintf("%q %q %q %q %t", event, e.Command, e.Shell, e.Args, e.Args != nil)
}

// wrappedEntries returns a file's wrapped entries, by the key of their originals.
func wrappedEntries(path string, content []byte) map[string]wrapped.Entry {
	found := map[string]wrapped.Entry{}
	note := func(event string, e wrapped.Entry) {
		if original, ok := wrapped.Original(e); ok {
			found[entryKey(event, original)] = e
		}
	}
	if isMarkdown(path) {
		for _, e := range yamlEntries(content) {
			note(e.event, e.Entry)
		}
	} else if entries, err := jsonEntries(content); err == nil {
		for _, e := range entries {
			note(e.event, e.Entry)
		}
	}
	return found
}

// A jsonEntry is a command hook, with the places of its parts.
type jsonEntry struct {
	wrapped.Entry
	event         string
	command, args *hujson.Value
}

func editEntries(content []byte, edit func(jsonEntry) []splice) ([]byte, error) {
	entries, err := jsonEntries(content)
	var splices []splice
	for _, e := range entries {
		splices = append(splices, edit(e)...)
	}
	return applySplices(content, splices...), err
}

func jsonEntries(content []byte) ([]jsonEntry, error) {
	root, err := parseJSON(content)
	if err != nil {
		return nil, err
	}
	var entries []jsonEntry
	// Plugin manifests hold their table of events at several depths.
	for v := range root.All() {
		for _, event := range members(v) {
			for _, group := range elements(&event.Value) {
				for _, hook := range elements(member(&group, "hooks")) {
					if e, ok := readEntry(stringOf(&event.Name), &hook); ok {
						entries = append(entries, e)
					}
				}
			}
		}
	}
	return entries, nil
}

func readEntry(event string, hook *hujson.Value) (e jsonEntry, ok bool) {
	e = jsonEntry{event: event, command: member(hook, "command"), args: member(hook, "args")}
	e.Command, e.Shell = stringOf(e.command), stringOf(member(hook, "shell"))
	if isKind(e.args, '[') {
		e.Args = []string{}
	}
	for _, arg := range elements(e.args) {
		if !isKind(&arg, '"') {
			return e, false
		}
		e.Args = append(e.Args, stringOf(&arg))
	}
	return e, isKind(e.command, '"') && stringOf(member(hook, "type")) == "command"
}

// wrap moves the bytes of an exec-form command into args, and leaves those of its
// arguments where they are.
func (e jsonEntry) wrap(wrap wrapper) []splice {
	to, ok := wrap(e.event, e.Entry)
	if !ok {
		return nil
	}
	if e.Args == nil {
		return []splice{replace(e.command, respell(literal(e.command), to.Command))}
	}
	added := ""
	for _, arg := range to.Args[:len(to.Args)-len(e.Args)-1] {
		added += quote(arg) + ", "
	}
	added += literal(e.command)
	at := e.args.StartOffset + 1
	if args := elements(e.args); len(args) > 0 {
		at, added = args[0].StartOffset, added+", "
	}
	return []splice{replace(e.command, quote(to.Command)), {at, at, added}}
}

func (e jsonEntry) unwrap() []splice {
	original, ok := wrapped.Original(e.Entry)
	if !ok {
		return nil
	}
	if e.Args == nil {
		return []splice{replace(e.command, respell(literal(e.command), original.Command))}
	}
	args := elements(e.args)
	command := slices.Index(e.Args, "--") + 1
	end := args[command].EndOffset
	if command+1 < len(args) {
		end = args[command+1].StartOffset
	}
	return []splice{replace(e.command, literal(&args[command])), {args[0].StartOffset, end, ""}}
}
