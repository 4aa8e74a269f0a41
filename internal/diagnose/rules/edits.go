package rules

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/settings"
)

// The edits that cure a script, or that take more than one value of a settings file. Each returns nil where it is in doubt.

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

func lineEnd(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// adopt moves the hooks of a file that the agent does not read into the settings beside it.
func (c *config) adopt(stray *settings.File) *settings.Edit {
	folder := filepath.Join(c.Project.Dir, c.facts.Folder)
	if !files.Within(c.Project.Dir, stray.Path) {
		folder = settings.UserDir(c.facts.HomeVar, c.facts.Folder)
	}
	edit := &settings.Edit{Path: filepath.Join(folder, c.facts.SettingsFile)}
	events := cmp.Or(stray.Root.Get("hooks"), stray.Root)
	raw, err := files.Read(edit.Path)
	root, unparsed := settings.ParseJSON(raw)
	if err != nil || unparsed != nil || stray.Format != settings.JSON || !events.Is(settings.Object) || stray.Replace(events, "") == nil {
		return nil
	}
	hooks := root.Get("hooks")
	switch edit.From = raw; {
	case root == nil:
		edit.Splices = []settings.Splice{splice(0, len(raw), "{\n  \"hooks\": "+fitted(events.Literal(stray.Raw), raw)+"\n}\n")}
	case hooks == nil || hooks.Is(settings.Object) && len(hooks.Children) == 0:
		edit.Splices = []settings.Splice{root.Put(raw, fitted(events.Literal(stray.Raw), raw), "hooks")}
	case !hooks.Is(settings.Object):
		return nil
	default:
		for _, event := range events.Children {
			edit.Splices = append(edit.Splices, addGroups(raw, hooks, event.Key, stray.Raw, event))
		}
	}
	if _, err := settings.ParseJSON(settings.Apply(raw, edit.Splices...), c.Agent.Interpret); err != nil {
		return nil
	}
	if edit.Then = stray.Replace(events, "{}"); events != stray.Root && edit.Then != nil {
		edit.Then.Splices[0] = settings.RemoveMember(stray.Raw, events)
	}
	return edit
}

// fitted gives text the line ends of the file that it goes into. It keeps its own indentation.
func fitted(text string, file []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", lineEnd(file))
}

// addGroups returns the splice that adds a list, which is spelled in from, to that of an event in raw.
func addGroups(raw []byte, hooks *settings.Node, event string, from []byte, list *settings.Node) settings.Splice {
	had, groups := hooks.Get(event).Items(), list.Items()
	if len(had) == 0 {
		return hooks.Put(raw, fitted(list.Literal(from), raw), event)
	}
	added, end := "", had[len(had)-1].End
	if len(groups) > 0 {
		added = "," + fitted(string(from[list.Start+1:groups[len(groups)-1].End]), raw)
	}
	return splice(end, end, added)
}

// mergeEvent moves the hooks of a misspelt event to the end of the right one's.
func mergeEvent(file *settings.File, wrong, right string) *settings.Edit {
	root, _ := settings.ParseJSON(file.Raw)
	hooks := root.Get("hooks")
	if file.Format != settings.JSON || !hooks.Get(wrong).Is(settings.Array) || !hooks.Get(right).Is(settings.Array) {
		return nil
	}
	return &settings.Edit{Path: file.Path, From: file.Raw, Splices: []settings.Splice{
		addGroups(file.Raw, hooks, right, file.Raw, hooks.Get(wrong)), settings.RemoveMember(file.Raw, hooks.Get(wrong)),
	}}
}
