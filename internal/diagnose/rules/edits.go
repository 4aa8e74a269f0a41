package rules

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// The edits that cure a script, or that take more than one value of a settings file. Each returns nil where it is in doubt.

func withEdit(edit *settings.Edit, f finding.Finding) finding.Finding {
	f.Edit = edit
	return f
}

// editOf returns an edit that has no splices yet. A script's Text will not do for offsets, as it lacks the comments.
func editOf(path string) *settings.Edit {
	raw, _ := files.Read(path)
	if raw == nil {
		return nil
	}
	return &settings.Edit{Path: path, From: raw}
}

func makeRunnable(src *script.Source) *settings.Edit {
	edit := editOf(src.Path)
	if edit != nil {
		edit.Runnable = true
	}
	return edit
}

// dropCRs leaves the line ends of any language but the shell's, except on the #! line.
func dropCRs(src *script.Source) *settings.Edit {
	edit := editOf(src.Path)
	if edit == nil {
		return nil
	}
	faulty := edit.From
	if src.Language != script.Shell {
		faulty = faulty[:bytes.IndexByte(faulty, '\n')+1]
	}
	edit.Splices = []settings.Splice{splice(0, len(faulty), strings.ReplaceAll(string(faulty), "\r\n", "\n"))}
	return edit
}

// dropBOM removes every mark at the start of a file.
func dropBOM(path string) *settings.Edit {
	edit := editOf(path)
	if edit == nil || !bytes.HasPrefix(edit.From, []byte(settings.UTF8BOM)) {
		return nil
	}
	edit.Splices = []settings.Splice{splice(0, len(edit.From)-len(bytes.TrimLeft(edit.From, settings.UTF8BOM)), "")}
	return edit
}

// readUTF8 puts all three of a Python script's streams in UTF-8, just before the line that reads stdin at an offset.
func readUTF8(src *script.Source, offset int) *settings.Edit {
	number := src.LineAt(offset)
	code := src.Line(number)
	before := strings.TrimSpace(src.Text[:strings.LastIndexByte(src.Text[:offset], '\n')+1])
	edit := editOf(src.Path)
	if edit == nil || src.Language != script.Python || !strings.Contains(code, "sys.stdin") ||
		strings.ContainsAny(before[max(0, len(before)-1):], `([{,\`) || phrase.Listed("elif else: except finally:", strings.Fields(code)[0]) {
		return nil
	}
	lines := slices.Collect(bytes.Lines(edit.From))
	if number > len(lines) {
		return nil
	}
	line, at := string(lines[number-1]), len(bytes.Join(lines[:number-1], nil))
	output, _, _ := strings.Cut(codepage.Python.Fix(codepage.Output), "\n")
	statements := append([]string{`sys.stdin.reconfigure(encoding="utf-8")`}, strings.Split(output, "; ")...)
	separator := lineEnd(edit.From) + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	// The line may import sys itself.
	if i := strings.LastIndexByte(line[:max(0, strings.Index(line, "sys.stdin"))], ';'); i >= 0 {
		at, line, separator = at+i+1, line[i+1:], "; "
	}
	at += len(line) - len(strings.TrimLeft(line, " \t"))
	edit.Splices = []settings.Splice{splice(at, at, strings.Join(statements, separator)+separator)}
	return edit
}

func lineEnd(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// adopt copies the hooks of a file that the agent does not read into the settings beside it.
func (c *config) adopt(stray *settings.File) *settings.Edit {
	folder := filepath.Join(c.Project.Dir, c.facts.Folder)
	if !files.Within(c.Project.Dir, stray.Path) {
		folder = settings.UserDir(c.facts.HomeVar, c.facts.Folder)
	}
	edit := &settings.Edit{Path: filepath.Join(folder, c.facts.SettingsFile)}
	events := stray.Root.Get("hooks")
	if events == nil {
		events = stray.Root
	}
	raw, err := files.Read(edit.Path)
	root, unparsed := settings.ParseJSON(raw)
	if err != nil || unparsed != nil || stray.Format != settings.JSON || !events.Is(settings.Object) || events.End > len(stray.Raw) {
		return nil
	}
	// The copy keeps its own indentation, and takes the line ends of its new file.
	literal := func(start, end int) string {
		return strings.ReplaceAll(strings.ReplaceAll(string(stray.Raw[start:end]), "\r\n", "\n"), "\n", lineEnd(raw))
	}
	hooks := root.Get("hooks")
	switch edit.From = raw; {
	case root == nil:
		edit.Splices = []settings.Splice{splice(0, len(raw), "{\n  \"hooks\": "+literal(events.Start, events.End)+"\n}\n")}
	case hooks == nil || hooks.Is(settings.Object) && len(hooks.Children) == 0:
		edit.Splices = []settings.Splice{root.Put(raw, literal(events.Start, events.End), "hooks")}
	case !hooks.Is(settings.Object):
		return nil
	default:
		for _, event := range events.Children {
			if had, groups := hooks.Get(event.Key).Items(), event.Items(); len(had) == 0 {
				edit.Splices = append(edit.Splices, hooks.Put(raw, literal(event.Start, event.End), event.Key))
			} else if end := had[len(had)-1].End; len(groups) > 0 {
				edit.Splices = append(edit.Splices, splice(end, end, ","+literal(event.Start+1, groups[len(groups)-1].End)))
			}
		}
	}
	if _, err := settings.ParseJSON(settings.Apply(raw, edit.Splices...), c.Agent.Interpret); err != nil {
		return nil
	}
	return edit
}
