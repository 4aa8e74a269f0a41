package mend

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/files"
	"hookcap/internal/finding"
	"hookcap/internal/settings"
)

// A change is an edit as the two states of its file.
type change struct {
	path string
	// Old is nil for a file that does not exist yet.
	Old, New         []byte
	OldMode, NewMode fs.FileMode
	then             *change
}

func changeOf(e *settings.Edit) change {
	c := change{path: e.Path, Old: e.From, New: settings.Apply(e.From, e.Splices...)}
	if info, err := os.Stat(e.Path); err == nil && e.Runnable {
		c.OldMode = info.Mode()
		c.NewMode = c.OldMode | c.OldMode&0o444>>2 // whoever may read it may run it
	}
	if e.Then != nil {
		c.then = new(changeOf(e.Then))
	}
	return c
}

// apply changes both files of a move, or neither.
func (c change) apply() error {
	if err := c.turn(c.Old, c.New, c.NewMode); err != nil || c.then == nil {
		return err
	}
	err := c.then.apply()
	if err != nil {
		return errors.Join(err, c.turn(c.New, c.Old, c.OldMode))
	}
	return nil
}

func (c change) undo() error {
	if c.then != nil {
		if err := c.then.undo(); err != nil {
			return err
		}
	}
	return c.turn(c.New, c.Old, c.OldMode)
}

func (c change) turn(from, to []byte, mode fs.FileMode) error {
	if c.OldMode != c.NewMode {
		return os.Chmod(c.path, mode)
	}
	_, err := files.Edit(c.path, func(content []byte) ([]byte, error) {
		if !bytes.Equal(content, from) {
			return nil, errors.New("the file has been edited meanwhile")
		}
		return to, nil
	})
	return err
}

// removal returns the change that takes c alone out of its file, in which later fixes have been
// made too. There is none for a move, or if one of them changed the same bytes.
func (c change) removal(later []*Fix) (removal change, ok bool) {
	if c.OldMode != c.NewMode {
		return change{path: c.path, OldMode: c.NewMode, NewMode: c.OldMode}, true
	}
	back, now := spliceFrom(c.New, c.Old), c.New
	for _, f := range later {
		for other := &f.change; other != nil; other = other.then {
			if !files.Same(other.path, c.path) || bytes.Equal(other.Old, other.New) {
				continue
			}
			switch s, growth := spliceFrom(other.Old, other.New), len(other.New)-len(other.Old); {
			case !bytes.Equal(other.Old, now): // someone else has edited the file in between
				return removal, false
			case s.End <= back.Start:
				back.Start, back.End = back.Start+growth, back.End+growth
			case s.Start < back.End:
				return removal, false
			}
			now = other.New
		}
	}
	return change{path: c.path, Old: now, New: settings.Apply(now, back)}, c.then == nil
}

// spliceFrom returns the shortest splice that makes one text into another.
func spliceFrom(from, to []byte) settings.Splice {
	start, end := 0, 0
	for start < min(len(from), len(to)) && from[start] == to[start] {
		start++
	}
	for start+end < min(len(from), len(to)) && from[len(from)-1-end] == to[len(to)-1-end] {
		end++
	}
	return settings.Splice{Start: start, End: len(from) - end, Text: string(to[start : len(to)-end])}
}

// owner says whose the file of a finding's edit is, or returns "" if it is the user's.
// A script is someone else's when it is in their folder, or outside the project and run by their entry.
func (m *Mender) owner(configs []agent.Config, f finding.Finding) string {
	within := func(dir, path string) bool {
		return dir != "" && files.Within(files.FollowLinks(dir), files.FollowLinks(path))
	}
	configs = slices.Clone(configs)
	for _, a := range agents.All() { // a file that was named by itself does not know its scope
		configs = append(configs, agent.Load(a, m.Project))
	}
	path := f.Edit.Path
	for _, c := range configs {
		user := settings.UserDir(c.Agent.Facts().HomeVar, c.Agent.Facts().Folder)
		for _, file := range c.Files {
			runsIt := !within(m.Project.Root, path) && slices.ContainsFunc(file.Hooks, func(h *settings.Hook) bool { return h.String() == f.Hook })
			switch installed := file.PluginRoot != "" && (!within(m.Project.Root, file.PluginRoot) || within(user, file.PluginRoot)); {
			case file.Scope == settings.Managed && (runsIt || within(filepath.Dir(file.Path), path)):
				return "it is managed by an administrator, who can apply this patch"
			case installed && (runsIt || within(file.PluginRoot, path)):
				return "it belongs to an installed plugin, whose next update would undo the edit; send this patch to its author"
			}
		}
	}
	return ""
}

// Files returns one change for each file that fixes edit, with all those made that do not overlap.
func Files(fixes []*Fix) (merged []*Fix) {
	for _, f := range fixes {
		for edit := f.Edit; edit != nil; edit = edit.Then {
			i := slices.IndexFunc(merged, func(other *Fix) bool { return other.path == edit.Path && bytes.Equal(other.Edit.From, edit.From) })
			if i < 0 {
				i, merged = len(merged), append(merged, &Fix{})
			}
			merged[i].Edit = merged[i].Edit.With(edit)
			merged[i].change = changeOf(merged[i].Edit)
		}
	}
	return merged
}
