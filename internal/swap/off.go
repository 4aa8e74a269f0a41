package swap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"hookcap/internal/agent/agents"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// Undone says what [Off] did.
type Undone struct {
	WasOn    bool
	Restored []Edited
	Kept     []Kept
	// OtherLog is where the calls went if that was another folder's log, as after a move.
	OtherLog string
}

// A Kept file is a shared one that stays wrapped, for another project's sake.
type Kept struct{ Path, Project string }

// Off turns capture off in all of a project's folders. A file that cannot be
// restored does not stop the others from being. If a running agent must load one edit
// before the next, Off calls wait.
func Off(ctx context.Context, project home.Project, wait Waiter) (Undone, error) {
	unlock, err := lock(ctx)
	if err != nil {
		return Undone{}, err
	}
	defer unlock()
	saved, err := readState(project.State)
	if err != nil {
		return Undone{}, err
	}
	marker := project.Marker()
	done := Undone{WasOn: files.Exists(marker)}
	errs := []error{removeIfPresent(marker)}
	var failed []record
	note := func(r record, changed bool, err error) {
		if err != nil {
			errs, failed = append(errs, err), append(failed, r)
		} else if changed && !slices.ContainsFunc(done.Restored, func(e Edited) bool { return e.Path == r.Path }) {
			done.WasOn, done.Restored = true, append(done.Restored, Edited{Path: r.Path, KeptBy: keptBy(project, r.Path, agents.Swappers()...)})
		}
	}

	findSwapped(project, &saved)
	others := sharedWithOthers(project)
	var started []record
	var toLoad []string
	for i := range saved.Files {
		r := &saved.Files[i]
		if other, shared := others[r.Path]; shared {
			done.Kept = append(done.Kept, Kept{r.Path, other})
			continue
		}
		if r.notePrefix(project) {
			_ = saved.save(project.State) // needed only if this process is killed
		}
		if log := logOf(r.Shim); log != "" && log != project.Log() {
			done.OtherLog = log
			forgetIfMoved(home.Project{State: filepath.Dir(log)})
		}
		changed, err := editFile(r.Path, r.start)
		if note(*r, changed, err); err == nil {
			started = append(started, *r)
		}
		if changed || r.Interim != nil {
			toLoad = append(toLoad, r.Path)
		}
	}
	// Until a running agent has loaded these edits, it goes on calling hookcap.
	for _, a := range agents.Swappers() {
		waitToLoad(a, project, toLoad, wait)
	}
	for _, r := range started {
		changed, err := finishPrefix(r)
		note(r, changed, err)
	}

	if saved.Files = failed; len(failed) > 0 {
		errs = append(errs, saved.save(project.State))
	} else {
		errs = append(errs, removeIfPresent(filepath.Join(project.State, stateName)))
	}
	return done, errors.Join(errs...)
}

// forgetIfMoved turns capture off for a folder that is no longer there. After a copy, it still is.
func forgetIfMoved(old home.Project) {
	if saved, _ := readState(old.State); saved.Root != "" && !files.Exists(saved.Root) {
		_, _ = os.Remove(old.Marker()), os.Remove(filepath.Join(old.State, stateName))
	}
}

// notePrefix records a file's shim, and reports whether the state needs saving. In a
// running agent a deleted key stays active, so it also picks a value that ends it.
func (r *record) notePrefix(project home.Project) bool {
	p := prefixKeptIn(r.Path)
	if p == nil {
		return false
	}
	content, _ := files.Read(r.Path)
	prefix, _ := p.in(content)
	if !isShim(prefix) || undoOf(prefix).earlierLiteral() != "" {
		return false
	}
	r.Shim, r.Interim = prefix, nil
	if p.Running(project) {
		project.Dir = filepath.Dir(filepath.Dir(r.Path))
		r.Interim = new(cmp.Or(behindShim(prefix), p.earlier(p.Load(project))))
	}
	return true
}

// start is the first edit of a file, and the only one unless it has an Interim.
func (r record) start(content []byte) ([]byte, error) {
	if !mayHoldSwap(content) {
		return content, nil
	}
	content, err := rewrap(r.Path, content, wrapNone)
	if p := prefixKeptIn(r.Path); err == nil && p != nil && r.Interim != nil {
		if _, swapped := p.undoFor(r, content); swapped {
			return p.replace(content, *r.Interim)
		}
	}
	return content, err
}

// finishPrefix takes the prefix out of a file, with all that was made for it.
func finishPrefix(r record) (changed bool, err error) {
	p, made := prefixKeptIn(r.Path), undoOf(r.Shim)
	if p == nil {
		return false, nil
	}
	changed, err = editFile(r.Path, func(content []byte) ([]byte, error) {
		if _, err := settings.ParseJSON(content); err != nil && r.Interim != nil {
			return nil, err
		}
		u, swapped := p.undoFor(r, content)
		if !swapped {
			return content, nil
		}
		made = u
		return p.remove(content, u)
	})
	if made == madeFolder {
		files.Step()
		_ = os.Remove(filepath.Dir(r.Path)) // fails, rightly, if others have put files there
	}
	return changed, err
}

// mayHoldSwap spares a broken file that was never swapped from being an error.
func mayHoldSwap(content []byte) bool {
	content = bytes.ReplaceAll(content, []byte{0}, nil) // it may have been saved as UTF-16 since
	return bytes.Contains(content, []byte(shimName)) || bytes.Contains(content, []byte("hookcap observes")) ||
		slices.ContainsFunc(agents.Names(), func(name string) bool { return bytes.Contains(content, []byte("--host="+name)) })
}

// findSwapped adds the files that hold an edit and that the state, if lost, lacks.
func findSwapped(project home.Project, saved *state) {
	for _, a := range agents.Swappers() {
		inFolder := project
		for _, inFolder.Dir = range settingsFolders(project, a.Facts().Folder) {
			for _, f := range a.Load(inFolder).Files {
				if f.Scope != settings.Managed && !f.Borrowed && mayHoldSwap(f.Raw) {
					saved.record(f.Path)
				}
			}
		}
	}
}

// searchLimit bounds the folders that are searched for settings, nearest the top first.
const searchLimit = 10_000

// settingsFolders returns the project's folders that On may have been run in.
func settingsFolders(project home.Project, marker string) []string {
	found := []string{project.Dir, project.Root}
	if !files.Exists(project.Root, ".git") {
		return found // a folder below with its own settings is another project
	}
	queue := []string{project.Root}
	for i := 0; i < len(queue) && i < searchLimit; i++ { // the queue grows
		if i > 0 && files.Exists(queue[i], ".git") {
			continue
		}
		entries, _ := os.ReadDir(queue[i])
		for _, entry := range entries {
			if name := entry.Name(); name == marker {
				found = append(found, queue[i])
			} else if entry.IsDir() && name != ".git" && name != "node_modules" {
				queue = append(queue, filepath.Join(queue[i], name))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func removeIfPresent(path string) error {
	files.Step()
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
