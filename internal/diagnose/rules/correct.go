package rules

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// splice replaces a part of a command: text from start to end, or in exec form the argument at start.
func splice(start, end int, text string) settings.Splice {
	return settings.Splice{Start: start, End: end, Text: text}
}

func replace(w script.Word, text string) settings.Splice { return splice(w.Start, w.End, text) }

func (s *subject) replaceNode(n syntax.Node, text string) settings.Splice {
	start, end := script.Span(s.Text, n)
	return splice(start, end, text)
}

// corrected gives f the command with changes as its fix, and the edit that makes them.
func (s *subject) corrected(f *report, changes ...settings.Splice) *report {
	if s.Form == script.ExecForm {
		return s.correctedArgs(f, changes)
	}
	// A word in a command substitution lies inside another word, whose change wins.
	slices.SortStableFunc(changes, func(a, b settings.Splice) int { return a.Start - b.Start })
	done := 0
	changes = slices.DeleteFunc(changes, func(c settings.Splice) bool {
		inside := c.Start < done
		done = max(done, c.End)
		return inside
	})
	f.Fix = string(settings.Apply([]byte(s.Text), changes...))
	layout := map[settings.Format]string{settings.JSON: "%q: %s", settings.TOML: "%s = %s", settings.FrontMatter: "%s: %s"}
	f.Entry = fmt.Sprintf(layout[settings.FormatOf(s.file)], s.field, settings.Quote(f.Fix))
	if s.entry != nil {
		f.Edit = s.entry.Set(s.field, settings.Quote(f.Fix))
	}
	return f
}

func (s *subject) correctedArgs(f *report, changes []settings.Splice) *report {
	var quoted []string
	for _, arg := range s.Args {
		quoted = append(quoted, settings.Quote(arg))
	}
	for _, c := range changes {
		quoted[c.Start] = settings.Quote(c.Text)
	}
	args := "[" + strings.Join(quoted[1:], ",") + "]"
	f.Fix = `"command": ` + quoted[0] + `, "args": ` + args
	if s.entry == nil {
		return f
	}
	edits := []*settings.Edit{s.entry.Set("command", quoted[0]), s.entry.Set("args", args)}
	if words := append([]*settings.Node{s.entry.Node.Get("command")}, s.entry.Node.Get("args").Items()...); !s.entry.Wrapped && len(words) == len(quoted) {
		edits = nil
		for _, c := range changes {
			edits = append(edits, s.entry.File.Replace(words[c.Start], quoted[c.Start]))
		}
	}
	if slices.Contains(edits, nil) {
		return f
	}
	for _, edit := range edits {
		f.Edit = f.Edit.With(edit)
	}
	return f
}

// withMatcher gives f another matcher as its fix.
func (s *subject) withMatcher(f *report, matcher string) *report {
	f.Fix = `"matcher": ` + settings.Quote(phrase.Clip(matcher))
	if s.entry != nil {
		f.Edit = s.entry.File.Replace(s.entry.MatcherNode, settings.Quote(matcher))
	}
	return f
}
