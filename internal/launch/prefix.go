package launch

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"

	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/swap"
)

// inlineSettings stands for the path of settings that are given as JSON.
const inlineSettings = "--settings"

// usePrefix captures Claude Code's hooks by having it start them through a shim.
func (p *Plan) usePrefix(dir string) error {
	project, err := p.findProject(dir)
	if err != nil {
		return err
	}
	launch := p.claudeLaunch()
	config := settings.LoadFor(p.Host, project, launch)
	earlier, from := config.Env(p.Host.PrefixVar)
	if from == nil {
		earlier = os.Getenv(p.Host.PrefixVar)
	}
	obstacle := p.prefixObstacle(from, launch.Flags)
	for _, h := range config.Hooks {
		if h.Live() && h.File.Scope != settings.Managed && (hasFlag(p.args, "--bare") || hasFlag(p.args, "--safe-mode")) {
			h.Off = settings.Disabled
		}
		p.account(h, cmp.Or(obstacle, bypassesPrefix(h)))
	}
	if obstacle != "" {
		return nil
	}
	// The shim goes in even with no hook in sight: settings load while the agent runs.
	shim, err := swap.LaunchShim(project, earlier)
	if err != nil {
		return err
	}
	if from == nil {
		p.env = []string{p.Host.PrefixVar + "=" + shim}
		return nil
	}
	return p.overrideSettings(project, launch.Flags, shim)
}

func (p *Plan) claudeLaunch() settings.Launch {
	var launch settings.Launch
	if given, ok := lastOption(p.args, "--settings"); ok && strings.HasPrefix(strings.TrimSpace(given.value), "{") {
		launch.Flags = settings.Parse(p.Host, inlineSettings, settings.Flag, []byte(given.value))
	} else if ok {
		if launch.Flags = settings.Read(p.Host, given.value, settings.Flag); launch.Flags == nil {
			launch.Flags = &settings.File{Path: given.value, Scope: settings.Flag, Dropped: true}
		}
	}
	sources, chosen := lastOption(p.args, "--setting-sources")
	for _, scope := range []settings.Scope{settings.User, settings.Project, settings.Local} {
		if chosen && !strings.Contains(sources.value, string(scope)) || hasFlag(p.args, "--restricted") {
			launch.Without = append(launch.Without, scope)
		}
	}
	for _, given := range options(p.args, "--plugin-dir") {
		launch.Plugins = append(launch.Plugins, given.value)
	}
	return launch
}

// prefixObstacle says why the prefix cannot be set; from is the file that sets it
// already, and flags the user's --settings.
func (p *Plan) prefixObstacle(from, flags *settings.File) string {
	switch {
	case runtime.GOOS == "windows":
		return `on Windows only "hookcap on" can capture it`
	case from == nil:
		return ""
	case from.Scope == settings.Managed:
		return "an administrator has set " + p.Host.PrefixVar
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

func bypassesPrefix(h *settings.Hook) string {
	switch {
	case h.Args != nil:
		return `it is in exec form; "hookcap on --in-place" can capture it`
	case h.Shell == shell.PowerShell:
		return `it is a PowerShell hook; "hookcap on --in-place" can capture it`
	}
	return ""
}

// overrideSettings sets the prefix by --settings, which outranks the user's files.
// Only the last such flag counts, so this one includes the user's own.
func (p *Plan) overrideSettings(project home.Project, flags *settings.File, shim string) error {
	var merged struct {
		Env  map[string]jsontext.Value `json:"env"`
		Rest jsontext.Value            `json:",embed"` //nolint:staticcheck // it knows only the option's old name
	}
	lenient := json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if flags != nil {
		if raw := bytes.TrimSpace(bytes.TrimPrefix(flags.Raw, []byte("\ufeff"))); len(raw) > 0 {
			if err := json.Unmarshal(raw, &merged, lenient); err != nil {
				return fmt.Errorf("reading %s: %w", flags.Path, err)
			}
		}
	}
	if merged.Env == nil {
		merged.Env = map[string]jsontext.Value{}
	}
	merged.Env[p.Host.PrefixVar], _ = json.Marshal(shim, lenient) // a string always encodes
	content, err := json.Marshal(merged, lenient, json.Deterministic(true))
	if err != nil {
		return fmt.Errorf("adding to --settings: %w", err)
	}
	value := string(content)
	if flags != nil && flags.Path != inlineSettings {
		// A file may hold keys, and any user can read a command line.
		name, _ := filepath.Abs(flags.Path)
		if value, err = writePrivate(project, name+shim, content); err != nil {
			return fmt.Errorf("copying %s: %w", flags.Path, err)
		}
	}
	given, _ := lastOption(p.args, "--settings")
	p.args = slices.Concat(p.args[:given.start], []string{"--settings", value}, p.args[given.end:])
	return nil
}

// writePrivate keeps one file for each name in the project's state folder.
func writePrivate(project home.Project, name string, content []byte) (string, error) {
	if err := os.MkdirAll(project.State, 0o700); err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(name))
	path := filepath.Join(project.State, fmt.Sprintf("run-settings-%x.json", sum[:6]))
	return path, atomic.WriteFile(path, bytes.NewReader(content)) // a new file gets mode 0600
}
