package swap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"

	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/wrapped"
)

const localName = "settings.local.json"

// Options adjust [On].
type Options struct {
	// InPlace allows entries to be rewritten in files other than settings.local.json.
	InPlace bool
}

// A Result says what [On] did.
type Result struct {
	Status
	Edited []string // the files that changed
	Chains string   // the user's own prefix, which commands still go through
}

// On turns capture on, or brings it up to date with the settings. It edits nothing
// if a settings file does not parse.
func On(ctx context.Context, project home.Project, options Options) (Result, error) {
	unlock, err := lock(ctx)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	saved, err := readState(project.State)
	if err != nil {
		return Result{}, err
	}
	// An Off that was killed has left a value that would pass for the user's own.
	for i, r := range saved.Files {
		if r.Interim != nil {
			if _, err := finishPrefix(r); err != nil {
				return Result{}, err
			}
			saved.Files[i] = record{Path: r.Path}
		}
	}
	s := newSurvey(project)
	if err := s.refusal(); err != nil {
		return Result{}, err
	}
	if saved.Binary, err = lastingBinary(); err != nil {
		return Result{}, err
	}
	var result Result
	if s.noPrefix == "" {
		result.Chains = earlierPrefix(s.Config)
	}
	if result.Edited, err = s.apply(&saved, options, result.Chains); err != nil {
		if len(result.Edited) > 0 {
			err = fmt.Errorf("%w; `hookcap off` undoes the edits made so far", err)
		}
		return Result{}, err
	}
	result.Status = newSurvey(project).status(options.InPlace)
	return result, nil
}

// refusal names the settings files that cannot be made out, and those that the
// host would not take the prefix from.
func (s *survey) refusal() error {
	var errs []error
	for _, f := range s.Files {
		p, dropped := fatalProblem(f)
		unparsed := slices.Contains([]settings.Kind{settings.Unreadable, settings.Syntax, settings.Comment, settings.TrailingComma, settings.UTF16}, p.Kind)
		if dropped && (f.Scope == settings.Local || unparsed && (f.Scope == settings.User || f.Scope == settings.Project)) {
			errs = append(errs, fmt.Errorf("%s:%d:%d: %s; %s ignores the whole file, so mend it and try again (nothing was changed)", f.Path, p.Line, p.Column, p.Message, s.Host.Title))
		}
	}
	return errors.Join(errs...)
}

// apply makes the edits, one a file, and returns the files that changed.
func (s *survey) apply(saved *state, options Options, earlier string) (edited []string, err error) {
	marker := filepath.Join(s.Project.State, markerName)
	saved.Root = s.Project.Root
	targets, prefixFiles := s.planEntries(saved, options), s.prefixFiles()
	for _, path := range prefixFiles {
		saved.record(path)
		if targets[path] == nil {
			targets[path] = map[string]wrapped.Entry{}
		}
	}
	if err := saved.save(s.Project.State); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(targets)) {
		install := func(u undo) (shimPath string, err error) {
			r := saved.record(path)
			if u == madeFile && (!exists(filepath.Dir(path)) || undoOf(r.Shim) == madeFolder) {
				u = madeFolder
			}
			script := shim{binary: saved.Binary, log: s.Project.Log(), earlier: earlier, marker: marker}
			if r.Shim, err = script.install(s.Project, string(u)); err != nil {
				return "", err
			}
			return r.Shim, saved.save(s.Project.State)
		}
		changed, err := editFile(path, func(content []byte) ([]byte, error) {
			content, err := rewrap(path, content, func(event string, e wrapped.Entry) (wrapped.Entry, bool) {
				to, ok := targets[path][entryKey(event, e)]
				return to, ok
			})
			if err != nil || !slices.Contains(prefixFiles, path) {
				return content, err
			}
			return setPrefix(content, install)
		})
		if err != nil {
			return edited, err
		} else if changed {
			edited = append(edited, path)
		}
	}
	return edited, writeOwn(marker, nil, 0o600)
}

// planEntries returns, for each file that has or needs wrapped entries, all of them
// by the keys of their originals. It lists those files in the state.
func (s *survey) planEntries(saved *state, options Options) map[string]map[string]wrapped.Entry {
	proxy := wrapped.Proxy{
		Binary: saved.Binary, Log: s.Project.Log(), Host: s.Host.Name,
		Windows: runtime.GOOS == "windows", PowerShell: shell.IsPowerShell(shell.Argv(s.Host, "", "")[0]),
	}
	targets := map[string]map[string]wrapped.Entry{}
	for _, h := range s.hooks {
		if h.Route == "" || h.File.Dropped || h.File.Scope == settings.Managed {
			continue
		}
		to := h.target(proxy, options)
		wrap := !reflect.DeepEqual(to, h.original())
		if !wrap && !h.Wrapped {
			continue
		}
		saved.record(h.File.Path).Shared = h.Shared
		if targets[h.File.Path] == nil {
			targets[h.File.Path] = map[string]wrapped.Entry{}
		}
		if wrap {
			targets[h.File.Path][entryKey(h.Event, h.original())] = to
		}
	}
	return targets
}

// target returns what the hook's entry should say. Twins get the same answer.
func (h Hook) target(proxy wrapped.Proxy, options Options) wrapped.Entry {
	wanted := h.findTwin(func(t *Hook) bool { return t.Wrapped || t.Route == InPlace && t.Live() })
	barred := h.findTwin(func(t *Hook) bool {
		return t.File.Scope == settings.Managed || t.needsConsent() && !options.InPlace
	})
	switch {
	case wanted == nil || barred != nil && h.File.Scope == settings.Local:
		return h.original()
	case barred != nil:
		return h.stored
	}
	// A wrapped twin sets the form if it may not be edited, or if another project may
	// have wrapped twins of its own to match it.
	if t := h.findTwin(func(t *Hook) bool {
		return t.Wrapped && t.File.Scope != settings.Local && (!options.InPlace || t.Shared && !t.stranded())
	}); t != nil {
		return wrapped.Entry{Command: t.stored.Command, Args: t.stored.Args, Shell: h.Shell}
	}
	if h.findTwin(func(t *Hook) bool { return t.Shared }) != nil {
		proxy.Log = "" // each project's calls go to its own log
	}
	return proxy.Wrap(h.original())
}

// prefixFiles returns the files to set the prefix in. In a subfolder that has its
// own settings, the repository's file gets it too: if that sets a prefix, which
// would win, or if it can serve an agent started at the top with the same shim.
func (s *survey) prefixFiles() []string {
	if s.noPrefix != "" {
		return nil
	}
	own, top := filepath.Join(s.Project.Dir, ".claude", localName), filepath.Join(s.Project.Root, ".claude", localName)
	if own == top || !exists(filepath.Dir(top)) {
		return []string{own}
	}
	atTop := s.Project
	atTop.Dir = atTop.Root
	if _, from := s.Env(s.Host.PrefixVar); from != nil && from.Path == top || earlierPrefix(settings.Load(s.Host, atTop)) == earlierPrefix(s.Config) {
		return []string{own, top}
	}
	return []string{own}
}

// earlierPrefix returns the prefix that the agent would have without the swap.
func earlierPrefix(config *settings.Config) string {
	chained := ""
	for _, f := range slices.Backward(config.Files) {
		prefix, set := f.Env[host.Claude.PrefixVar]
		switch earlier := undoOf(prefix).earlierLiteral(); {
		case !set || f.Dropped:
		case !isShim(prefix):
			return prefix
		case earlier != "":
			return unquote(earlier)
		default:
			// It may have come from the environment of another terminal.
			chained = cmp.Or(chained, behindShim(prefix))
		}
	}
	return cmp.Or(behindShim(os.Getenv(host.Claude.PrefixVar)), chained)
}

// Tracked reports whether git tracks a file, or the one that it links to.
func Tracked(ctx context.Context, path string) bool {
	path = followLinks(path)
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "--error-unmatch", "--", filepath.Base(path))
	git.Dir = filepath.Dir(path)
	return git.Run() == nil
}

// Unignored reports whether a file is in a repository, and "git add ." would take it.
func Unignored(ctx context.Context, path string) bool {
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", "./"+filepath.Base(path))
	git.Dir = filepath.Dir(path)
	exit, ran := errors.AsType[*exec.ExitError](git.Run())
	return ran && exit.ExitCode() == 1
}
