package history

import (
	"fmt"
	"path"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings/wrapped"
	"hookcap/internal/world"
)

// ShortID returns enough of an id to tell it from the others in any log.
func ShortID(id string) string {
	if len(id) == 16 && strings.Trim(id, "0123456789abcdef") == "" {
		return id[:8]
	}
	return phrase.Cut(id, 40)
}

// firstWord finds a command's program, with its quotes, after any call operator of PowerShell's.
const firstWord lazy.Pattern = `^(?:& +)?((?:"[^"]*"|'[^']*'|[^ ])+)`

// HookName returns a few words for a command: the script that it runs, or else the start of its first line.
func HookName(command capture.Command) string {
	const width = 32
	if wrapped.IsObserver(command.Text) {
		return "(none)"
	}
	text := command.String()
	text = text[:min(len(text), 1<<10)]
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(phrase.BaseName(word), `"';)}`)
		if world.IsScript(word) && !strings.Contains(word, "*") {
			return phrase.Cut(word, width)
		}
	}
	if program := firstWord.Group(text); strings.ContainsAny(program, `/\`) && !strings.Contains(program, "=") {
		_, rest, _ := strings.Cut(text, program)
		text = strings.NewReplacer(`"`, "", "'", "").Replace(phrase.BaseName(program)) + rest
	}
	if first, _, more := strings.Cut(strings.TrimSpace(text), "\n"); more {
		text = strings.TrimSpace(first) + " ..."
	}
	return phrase.Cut(text, width)
}

// Plugin returns the name of the plugin that a call's hook belongs to, or "". It goes by the plugin's folder.
func Plugin(c *capture.Call) string {
	for _, a := range agents.All() {
		facts := a.Facts()
		for _, variable := range facts.PluginRootVars {
			// Telling the agent means reading the payload, so that comes last.
			if root := c.Context.Env[variable]; root != "" && agents.Of(c) == a {
				root = path.Clean(strings.ReplaceAll(root, `\`, "/"))
				if named := path.Dir(root); facts.PluginCache != "" && strings.HasSuffix(path.Dir(path.Dir(named)), facts.PluginCache) {
					root = named
				}
				return path.Base(root)
			}
		}
	}
	return ""
}

// Label is like [HookName], with the name of the call's plugin in front.
func Label(c *capture.Call) string {
	if plugin := Plugin(c); plugin != "" {
		return phrase.Cut(plugin, 24) + ":" + HookName(c.Command)
	}
	return HookName(c.Command)
}

// Ending says in a few words how a call ended, such as "exit 2".
func Ending(c *capture.Call) string {
	r := c.Result
	switch {
	case PayloadOnly(c):
		return "not run"
	case c.EndLost:
		return "its end is missing"
	case r.Status == capture.NotStarted:
		return "not started"
	case r.Status == capture.Signaled:
		return "killed by " + r.Signal
	case r.Status == capture.Unfinished:
		return "unfinished"
	}
	return "exit " + ExitCode(r.ExitCode)
}

// ExitCode writes the large codes with which Windows reports crashes in hexadecimal, as its documentation does.
func ExitCode(code int) string {
	if code > 0xffff {
		return fmt.Sprintf("0x%X", code)
	}
	return fmt.Sprint(code)
}
