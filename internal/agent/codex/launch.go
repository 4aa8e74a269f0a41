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

// Launch adds a -c flag that switches each hook off, and adds a wrapped copy that is trusted for this launch.
// An edit of the hook itself would cost it its trust.
func (a client) Launch(l *agent.Launch) error {
	args := common.Args(l.Args)
	cd, _ := args.Last("-C", "--cd")
	// Links stay as they are, because Codex makes trust keys of the path as it is given.
	project, err := l.Open(filepath.Clean(common.Under(l.Dir, cd.Value)))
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
	proxy.Launch, loaded.early = l.Keep(start), agent.UpTo(start.Version, lastEarly)
	// The flag replaces the user's own for hooks, so it starts from what they hold.
	hooks, changed := subtable(overrides(args), "hooks"), false
	room := commandLineRoom() - len(strings.Join(args, " "))
	config := loaded.load()
	for _, h := range config.Hooks {
		command := proxy.Wrap(wrapped.Entry{Command: localCommand(h.Node).Str()}).Command
		size := len(quote(command)) + len(h.File.Path) + len(h.Matcher) + twinOverhead
		if l.Account(h, cmp.Or(obstacle(args, h, size <= room), agent.CannotRewrite(h, proxy))) {
			original := loaded.trustee(h)
			subtable(hooks, "state", original.key())["enabled"] = false
			addWrapped(hooks, original, command)
			changed, room = true, room-size
		}
	}
	if len(args.Options("--remote")) == 0 {
		for _, event := range l.Unseen(a, config) {
			observer := identity{Event: event, Handler: table{"type": "command", "async": false}}
			addWrapped(hooks, observer, proxy.Wrap(wrapped.Entry{Command: wrapped.Observer}).Command)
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
		l.flags = settings.Parse(Agent.Interpret, FlagsPath(), settings.Flag, []byte(strings.Join(pairs(flags), "\n")))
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

// addWrapped adds a wrapped copy of a hook to a table of hooks, and trusts it.
func addWrapped(hooks table, twin identity, command string) {
	groups, _ := hooks[twin.Event].([]any)
	twin.Source, twin.Group, twin.Index, twin.Handler["command"] = FlagsPath(), len(groups), 0, command
	group := table{"hooks": []any{twin.Handler}}
	if twin.Matcher != nil {
		group["matcher"] = twin.Matcher.Str()
	}
	hooks[twin.Event] = append(groups, group)
	// The user's file may have switched off this key in some other launch.
	subtable(hooks, "state")[twin.key()] = table{"enabled": true, "trusted_hash": twin.hash()}
}
