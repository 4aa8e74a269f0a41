package settings

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/home"
	"hookcap/internal/host"
)

// Lookup returns the entry that a running command came from, or nil. The subject
// is what matchers test, such as the tool's name. An empty event or subject means any.
//
// It is for use inside a hook's process, whose environment tells it which plugin
// is running. It reads no more files than it must.
func Lookup(h *host.Host, p home.Project, event, subject string, command capture.Command) *capture.Definition {
	// The project's own settings are those of the folder that the agent started in.
	if dir := os.Getenv(h.ProjectDirVar); filepath.IsAbs(dir) && !sameFile(dir, p.Dir) {
		p.Dir = dir
	}
	l := &loader{Config: &Config{Host: h, Project: p}}
	d := dialectOf(h)
	stages := []func(*loader){d.loadMain, d.loadRest}
	if root := os.Getenv("CLAUDE_PLUGIN_ROOT"); root != "" && d == (claude{}) {
		stages = slices.Insert(stages, 0, func(l *loader) { claudePlugin{root: root}.loadHooks(l) })
	}
	q := query{h, p.Dir, event, subject, command}
	for _, load := range stages {
		read := len(l.Hooks)
		load(l)
		if hook := q.best(l.Hooks[read:]); hook != nil {
			return hook.Definition()
		}
	}
	return nil
}

type query struct {
	host                    *host.Host
	project, event, subject string
	command                 capture.Command
}

// best returns the last hook that fits, as that is the one whose fields the host
// uses. Matchers only choose among several.
func (q query) best(hooks []*Hook) *Hook {
	var fits []*Hook
	for _, h := range slices.Backward(hooks) {
		if h.Live() && h.IsCommand() && q.isEvent(h) && q.isCommand(h) {
			fits = append(fits, h)
		}
	}
	if len(fits) == 0 {
		return nil
	}
	if len(fits) > 1 && q.subject != "" {
		if i := slices.IndexFunc(fits, q.isSubject); i >= 0 {
			return fits[i]
		}
	}
	return fits[0]
}

func (q query) isEvent(h *Hook) bool {
	// A subagent's Stop hooks run as SubagentStop.
	return q.event == "" || h.Event == q.event || h.File.Scope == Agent && "Subagent"+h.Event == q.event
}

func (q query) isSubject(h *Hook) bool {
	matched, _ := q.host.Matcher(h.Event, h.Matcher).Match(q.subject) // one that fails matches nothing
	return matched
}

func (q query) isCommand(h *Hook) bool {
	same := func(written, running string) bool {
		return written == running || strings.Contains(written, "${") && q.expand(h, written) == q.expand(h, running)
	}
	if q.command.Text != "" {
		return h.Args == nil && same(h.CommandOn(runtime.GOOS), q.command.Text)
	}
	return h.Args != nil && slices.EqualFunc(append([]string{h.Command}, h.Args...), q.command.Args, same)
}

// expand fills in the placeholders that a host may or may not have filled in, and
// evens out the slashes, which it turns for Git Bash.
func (q query) expand(h *Hook, s string) string {
	s = strings.ReplaceAll(s, "${env:", "${")
	for _, v := range [][2]string{
		{"CLAUDE_PROJECT_DIR", q.project},
		{"CLAUDE_PLUGIN_ROOT", cmp.Or(h.File.PluginRoot, filepath.Dir(h.File.Path))},
		{"PLUGIN_ROOT", h.File.PluginRoot},
		{"CLAUDE_PLUGIN_DATA", ""},
	} {
		s = strings.ReplaceAll(s, "${"+v[0]+"}", cmp.Or(os.Getenv(v[0]), v[1]))
	}
	return strings.ReplaceAll(s, `\`, "/")
}
