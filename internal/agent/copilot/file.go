package copilot

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// Interpret reads a file of hooks, where a bad entry costs itself, or a settings file, where it costs the file.
func (client) Interpret(f *settings.File) {
	tolerance, effect := settings.NoBOM, settings.DropsEntry
	if isSettings(f) {
		if effect = settings.DropsFile; f.Scope == settings.User {
			tolerance |= settings.Comments
		}
	}
	f.Decode(tolerance)
	f.Check(f.Root, settings.DropsFile, settings.Typed(settings.Object, "hooks"),
		settings.Field{Name: "version", Want: "1", Valid: func(n *settings.Node) bool { return n.Float() == 1 }})
	events := f.Root.Get("hooks").Members()
	for _, event := range events {
		if _, known := facts.Event(event.Key); known && effect == settings.DropsEntry && !event.Is(settings.Array) {
			f.MustBe(settings.DropsFile, event, "a list of hooks")
		}
	}
	layout := common.Layout{
		Facts: &facts, Effect: func(string) settings.Effect { return effect }, Handler: checkHandler,
		Known: []string{
			"type", "bash", "powershell", "command", "exec", "args", "cwd", "env", "timeoutSec", "timeout", "matcher",
			"if", "shell", "async", "asyncRewake", "once", "statusMessage", "onFailure", // Claude Code's, in files that serve both
		},
		Group: func(f *settings.File, n *settings.Node, effect settings.Effect) bool {
			return checkMatcher(f, n, effect) && f.Check(n, effect, settings.Typed(settings.Array, "hooks"))
		},
	}
	for _, h := range layout.Read(f, events) {
		readHandler(h)
	}
}

// isSettings tells a settings file from a file of hooks.
func isSettings(f *settings.File) bool {
	return strings.HasPrefix(filepath.Base(f.Path), "settings.") && filepath.Base(filepath.Dir(f.Path)) != "hooks"
}

func checkMatcher(f *settings.File, n *settings.Node, effect settings.Effect) bool {
	ok := f.Check(n, effect, settings.Field{Name: "matcher", Want: "a pattern that is not empty", Valid: func(n *settings.Node) bool { return n.Str() != "" }})
	if !ok {
		f.Advise(`delete "matcher", which then selects everything`)
	}
	return ok
}

var commandFields = []string{"bash", "powershell", "command"}

func checkHandler(f *settings.File, n *settings.Node, effect settings.Effect) bool {
	if !checkMatcher(f, n, effect) || !f.Check(n, effect, settings.Choice("type", "command", "http", "prompt"), settings.Positive("timeoutSec"), settings.Positive("timeout"),
		settings.Typed(settings.String, "bash"), settings.Typed(settings.String, "powershell"), settings.Typed(settings.String, "command"), settings.Typed(settings.String, "exec")) {
		return false
	}
	line := slices.ContainsFunc(commandFields, func(name string) bool { return n.Get(name) != nil })
	if cmp.Or(n.Get("type").Str(), "command") == "command" && line == (n.Get("exec") != nil) {
		f.Report(settings.MissingField, effect, n.At, "bash", `a hook needs either "exec", or a line in "bash", "powershell" or "command"`)
		f.Advise(`give one of them`)
		return false
	}
	return true
}

func readHandler(h *settings.Hook) {
	n := h.Node
	either := n.Get("command").Str()
	h.Command, h.CommandWindows = cmp.Or(n.Get("bash").Str(), either), cmp.Or(n.Get("powershell").Str(), either)
	switch {
	case n.Get("exec") != nil:
		h.Command, h.Args = n.Get("exec").Str(), append([]string{}, n.Get("args").Strings()...)
	case h.Command == "":
		h.Command, h.Shell = h.CommandWindows, shell.PowerShell
	}
	h.Line = h.LineOf(h.FieldOf(runtime.GOOS))
	h.Dir, h.Env, h.Async = n.Get("cwd").Str(), common.Environ(n.Get("env")), false
	h.Timeout = cmp.Or(settings.Seconds(max(n.Get("timeoutSec").Float(), 0)), h.Timeout)
}
