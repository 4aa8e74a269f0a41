package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/trust"
	"hookcap/internal/wrapped"
)

// useFlags captures Codex's hooks. Editing a hook would cost it its trust, so a -c
// flag switches each one off and adds a wrapped copy, trusted for this launch.
func (p *Plan) useFlags(dir string) error {
	if cd, ok := lastOption(p.args, "-C", "--cd"); ok {
		// Links stay as they are: Codex makes trust keys of the path as it is given.
		if dir = filepath.Join(dir, cd.value); filepath.IsAbs(cd.value) {
			dir = filepath.Clean(cd.value)
		}
	}
	project, err := p.findProject(dir)
	if err != nil {
		return err
	}
	binary, err := os.Executable()
	if err != nil {
		return fmt.Errorf("finding hookcap's own path: %w", err)
	}
	given := options(p.args, "-c", "--config", "--enable", "--disable")
	flags := overrides(given)
	config := settings.LoadFor(p.Host, project, p.codexLaunch(flags))

	proxy := wrapped.Proxy{
		Binary: binary, Log: p.Log, Host: p.Host.Name,
		Windows: runtime.GOOS == "windows", PowerShell: shell.IsPowerShell(shell.Argv(p.Host, "", "")[0]),
	}
	// The flag replaces the user's own for hooks, so it starts from what they hold.
	hooks, changed := flags.table("hooks"), false
	for _, h := range config.Hooks {
		if p.account(h, p.flagObstacle(h)) {
			substitute(hooks, h.Trust.Hook, proxy)
			changed = true
		}
	}
	if changed {
		// Beside the user's last flag it is in the same sub-command, and has the last word.
		last, _ := lastOption(p.args, "-c", "--config")
		p.args = slices.Concat(p.args[:last.end], []string{"-c", "hooks=" + inline(hooks)}, p.args[last.end:])
	}
	return nil
}

func (p *Plan) codexLaunch(flags table) settings.Launch {
	profile, _ := lastOption(p.args, "-p", "--profile")
	launch := settings.Launch{Profile: profile.value, BypassTrust: hasFlag(p.args, "--dangerously-bypass-hook-trust")}
	if hasFlag(p.args, "--ignore-user-config") {
		launch.Without = []settings.Scope{settings.User}
	}
	if len(flags) > 0 {
		launch.Flags = settings.Parse(p.Host, settings.CodexFlagsPath(), settings.Flag, flags.document())
	}
	return launch
}

func (p *Plan) flagObstacle(h *settings.Hook) string {
	switch {
	case len(options(p.args, "--remote")) > 0:
		return "with --remote, hooks run on the server"
	case h.File.Scope == settings.Managed:
		return "an administrator's hook cannot be replaced"
	case h.File.Scope == settings.Plugin:
		return "a plugin's trust also covers its files, which only Codex can check"
	}
	return ""
}

// substitute switches a trusted hook off in a table of hooks, and adds its wrapped copy.
func substitute(hooks table, original trust.Hook, proxy wrapped.Proxy) {
	groups, _ := hooks[original.Event].([]any)
	twin := original
	twin.Source, twin.Group, twin.Index = settings.CodexFlagsPath(), len(groups), 0
	twin.Handler.Command = new(proxy.Wrap(wrapped.Entry{Command: *original.Handler.Command}).Command)

	handler := table{"type": twin.Handler.Type}
	setIfGiven(handler, "command", twin.Handler.Command)
	setIfGiven(handler, "timeout", twin.Handler.Timeout)
	setIfGiven(handler, "async", twin.Handler.Async)
	setIfGiven(handler, "statusMessage", twin.Handler.StatusMessage)
	setIfGiven(handler, "additionalContextLimit", twin.Handler.ContextLimit)
	group := table{"hooks": []any{handler}}
	setIfGiven(group, "matcher", twin.Matcher)
	hooks[twin.Event] = append(groups, group)

	state := hooks.table("state")
	state.table(original.Key())["enabled"] = false
	// The user's file may have switched off this key in some other launch.
	state[twin.Key()] = table{"enabled": true, "trusted_hash": twin.Hash()}
}

func setIfGiven[T any](t table, key string, value *T) {
	if value != nil {
		t[key] = *value
	}
}
