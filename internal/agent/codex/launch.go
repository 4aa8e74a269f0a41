package codex

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// Editing a hook would cost it its trust, so a -c
// flag switches each one off and adds a wrapped copy, trusted for this launch.
func (a client) Launch(l *agent.Launch) error {
	args, dir := common.Args(l.Args), l.Dir
	if cd, ok := args.Last("-C", "--cd"); ok {
		// Links stay as they are, because Codex makes trust keys of the path as it is given.
		if dir = filepath.Join(dir, cd.Value); filepath.IsAbs(cd.Value) {
			dir = filepath.Clean(cd.Value)
		}
	}
	project, err := l.Open(dir)
	if err != nil {
		return err
	}
	binary, err := os.Executable()
	if err != nil {
		return fmt.Errorf("finding hookcap's own path: %w", err)
	}
	loaded, proxy := newLoader(project, args), agent.Proxy(a, binary, project.Log())
	start := agent.Start{Version: l.Version(), Args: args.Only("-p", "--profile")}
	for _, o := range args.Options("-c", "--config") {
		if strings.HasPrefix(strings.TrimSpace(o.Value), "hooks") {
			start.Args = append(start.Args, "--config="+o.Value)
		}
	}
	proxy.Launch, loaded.early = l.Keep(start), isEarly(start.Version)
	// The flag replaces the user's own for hooks, so it starts from what they hold.
	hooks, changed := overrides(args).table("hooks"), false
	room := commandLineRoom() - len(strings.Join(args, " "))
	config := loaded.load()
	for _, h := range config.Hooks {
		size := len(quote(proxy.Wrap(wrapped.Entry{Command: h.CommandOn(runtime.GOOS)}).Command)) + len(h.File.Path) + len(h.Matcher) + twinOverhead
		if l.Account(h, cmp.Or(obstacle(args, h, size <= room), agent.CannotRewrite(h, proxy))) {
			substitute(hooks, loaded.trustee(h), proxy)
			changed, room = true, room-size
		}
	}
	if len(args.Options("--remote")) == 0 {
		// Its hooks get another command for now, as a file's observers are not listed.
		text := strings.ReplaceAll(agent.ObserverFile(l.Unseen(a, config)), wrapped.Observer, "x")
		for _, h := range settings.Parse(interpret, "hooks.json", settings.Flag, []byte(text)).Hooks {
			observer := loaded.trustee(h)
			observer.Handler.Command = new(wrapped.Observer)
			addWrapped(hooks, observer, proxy)
			changed = true
		}
	}
	if changed {
		// Beside the user's last flag it is in the same sub-command, and has the last word.
		last, _ := args.Last("-c", "--config")
		l.Args = slices.Concat(l.Args[:last.End], []string{"-c", "hooks=" + inline(hooks)}, l.Args[last.End:])
	}
	return nil
}

// twinOverhead is more than what a copy takes on the command line besides its command and its matcher.
const twinOverhead = 500

// commandLineRoom returns how many bytes of arguments a program can safely be started with.
func commandLineRoom() int {
	if runtime.GOOS == "windows" {
		return 28 << 10
	}
	return 120 << 10
}

// newLoader takes in the arguments that change what Codex reads.
func newLoader(project home.Project, args common.Args) *loader {
	profile, _ := args.Last("-p", "--profile")
	l := &loader{
		Config: &settings.Config{Project: project}, needsTrust: map[*settings.File][]string{},
		profile: profile.Value, ignoreUser: args.Has("--ignore-user-config"),
		bypassTrust: args.Has("--dangerously-bypass-hook-trust"), trustProject: args.Has("--trust"),
	}
	if flags := overrides(args); len(flags) > 0 {
		l.flags = settings.Parse(interpret, FlagsPath(), settings.Flag, flags.document())
	}
	return l
}

// obstacle says why a hook cannot be replaced by a copy, or returns "".
func obstacle(args common.Args, h *settings.Hook, fits bool) string {
	switch {
	case len(args.Options("--remote")) > 0:
		return "with --remote, hooks run on the server"
	case h.File.Scope == settings.Managed:
		return "an administrator's hook cannot be replaced"
	case h.File.Scope == settings.Plugin:
		return "a plugin's trust also covers its files, which only Codex can check"
	case !fits:
		return "Codex's command line has no room for another copy of a hook"
	}
	return ""
}

// substitute switches a trusted hook off in a table of hooks, and adds its wrapped copy.
func substitute(hooks table, original identity, proxy wrapped.Proxy) {
	hooks.table("state").table(original.key())["enabled"] = false
	addWrapped(hooks, original, proxy)
}

// addWrapped adds a wrapped copy of a hook to such a table, and trusts it.
func addWrapped(hooks table, original identity, proxy wrapped.Proxy) {
	groups, _ := hooks[original.Event].([]any)
	twin := original
	twin.Source, twin.Group, twin.Index = FlagsPath(), len(groups), 0
	twin.Handler.Command = new(proxy.Wrap(wrapped.Entry{Command: *original.Handler.Command}).Command)

	handler := table{"type": twin.Handler.Type}
	setIfGiven(handler, "command", twin.Handler.Command)
	setIfGiven(handler, "timeout", twin.Handler.Timeout)
	setIfGiven(handler, "async", twin.Handler.Async)
	setIfGiven(handler, "statusMessage", twin.Handler.StatusMessage)
	setIfGiven(handler, "additionalContextLimit", twin.Handler.ContextLimit)
	setIfGiven(handler, "onFailure", twin.Handler.OnFailure)
	group := table{"hooks": []any{handler}}
	setIfGiven(group, "matcher", twin.Matcher)
	hooks[twin.Event] = append(groups, group)

	// The user's file may have switched off this key in some other launch.
	hooks.table("state")[twin.key()] = table{"enabled": true, "trusted_hash": twin.hash()}
}

func setIfGiven[T any](t table, key string, value *T) {
	if value != nil {
		t[key] = *value
	}
}
