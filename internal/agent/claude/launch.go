package claude

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// inlineSettings stands for the path of settings that are given as JSON.
const inlineSettings = "--settings"

// Launch captures hooks by having Claude Code start its hooks through a shim.
func (a client) Launch(l *agent.Launch) error {
	project, err := l.Open(l.Dir)
	if err != nil {
		return err
	}
	args := common.Args(l.Args)
	loaded := newLoader(project, args)
	// Asking for the release takes time, so it is done only where the answer matters.
	version := ""
	if slices.ContainsFunc(project.Checkouts()[1:], func(dir string) bool { return files.Exists(dir, facts.Folder, localFile) }) {
		version = l.Version()
	}
	loaded.oneFolder = agent.UpTo(version, facts.LastToReadOneFolder)
	config := loaded.load()
	earlier, from := config.Env(prefixVar)
	if from == nil {
		earlier = os.Getenv(prefixVar)
	}
	// The shim goes in even with no hook in sight, because settings load while the agent runs.
	shim, obstacle := "", prefixObstacle(from, loaded.flags)
	if from != nil && from.Scope == settings.Local && earlier != "" && filepath.Dir(filepath.Dir(from.Path)) != project.Dir && agent.Older(version, facts.Version) {
		obstacle = "it is not known whether this release takes the shell prefix from " + from.Path
	}
	plain := &settings.Hook{}
	if obstacle = cmp.Or(obstacle, a.bypassesPrefix(config, plain)); obstacle == "" {
		shim, err = installShim(l, config, earlier)
		if closed, ok := errors.AsType[phrase.Obstacle](err); ok {
			obstacle = closed.Error()
		} else if err != nil {
			return err
		}
	}
	for _, h := range config.Hooks {
		if h.File.Scope != settings.Managed && (args.Has("--bare") || args.Has("--safe-mode")) {
			h.TurnOff(settings.Disabled, nil)
		}
		l.Account(h, cmp.Or(obstacle, a.bypassesPrefix(config, h)))
	}
	if l.Unread = config.Unread; obstacle != "" {
		return nil
	}
	if from == nil {
		l.Env = []string{prefixVar + "=" + shim}
		return common.ObserveByPlugin(l, a, config, true)
	}
	// --settings outranks the user's files. Only the last such flag counts, so this one includes the user's own.
	value, err := withPrefix(project, loaded.flags, shim)
	given, _ := args.Last("--settings")
	l.Args = slices.Concat(l.Args[:given.Start], []string{"--settings", value}, l.Args[given.End:])
	return cmp.Or(err, common.ObserveByPlugin(l, a, config, true))
}

// installShim passes on the arguments without which a call could not find its hook's entry.
func installShim(l *agent.Launch, config *settings.Config, earlier string) (string, error) {
	shim := agent.Shim{Earlier: earlier, OddNames: len(common.Args(l.Args).Options("--mcp-config")) > 0}
	kept := slices.Concat(common.Args(l.Args).Only("--settings", "--setting-sources", "--plugin-dir"), addedFolders(l.Args, "--add-dir="))
	if len(kept) > 0 {
		shim.Launch = l.Keep(agent.Start{Args: kept})
	}
	return l.Shim(config, shim)
}

// prefixObstacle says why the prefix cannot be set; from is the file that sets it
// already, and flags the user's --settings.
func prefixObstacle(from, flags *settings.File) string {
	switch {
	case from == nil:
		return ""
	case flags != nil && !flags.Editable():
		return "the file given with --settings is saved as UTF-16; save it as UTF-8"
	case from.Scope == settings.Managed:
		return "an administrator has set " + prefixVar
	case flags != nil && flags.Dropped:
		return "the settings given with --settings do not load"
	case flags != nil && flags.Path != inlineSettings && dependsOnPlace(flags.Raw):
		return "capture would need a copy of " + flags.Path + `, whose rules are relative to its folder; use "hookcap on"`
	}
	return ""
}

// dependsOnPlace reports whether settings may mean something else in another
// folder, as a permission such as "Read(/secrets)" does.
func dependsOnPlace(raw []byte) bool {
	return bytes.Count(raw, []byte("(/")) > bytes.Count(raw, []byte("(//")) || bytes.Contains(raw, []byte(`"sandbox"`))
}

func (a client) bypassesPrefix(c *settings.Config, h *settings.Hook) string {
	const instead = `; "hookcap on --in-place" can capture it`
	switch {
	case a.ThroughPrefix(c, h):
		return ""
	case h.Args != nil:
		return "it is in exec form" + instead
	case h.Shell != shell.PowerShell:
		return "without Git Bash it runs under PowerShell" + instead
	}
	return "it is a PowerShell hook" + instead
}

// withPrefix returns a value for --settings that has the user's own, and the shim as the prefix.
func withPrefix(project home.Project, flags *settings.File, shim string) (string, error) {
	content := []byte("{}")
	if flags != nil && flags.Root != nil {
		content = []byte(flags.Root.Literal(flags.Raw))
	}
	root, err := settings.ParseJSON(content)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", flags.Path, err)
	}
	content = settings.Apply(content, root.Put(content, settings.Quote(shim), "env", prefixVar))
	if flags == nil || flags.Path == inlineSettings {
		return string(content), nil
	}
	// A file may hold keys, and any user can read a command line.
	name, _ := filepath.Abs(flags.Path)
	sum := sha256.Sum256([]byte(name + shim))
	path := filepath.Join(project.State, fmt.Sprintf("run-settings-%x.json", sum[:6]))
	return path, files.WriteOwn(path, content, 0o600)
}
