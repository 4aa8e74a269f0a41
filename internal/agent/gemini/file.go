package gemini

import (
	"strconv"
	"time"

	"hookcap/internal/agent/common"
	"hookcap/internal/settings"
)

// Interpret reads a settings file, or an extension's hooks.
func (client) Interpret(f *settings.File) {
	if f.Scope == settings.Plugin {
		f.Decode(settings.NoBOM)
	} else {
		f.Decode(settings.Comments | settings.NoBOM)
		for i := range f.Problems {
			f.Problems[i].Effect = settings.StopsHost
		}
	}
	f.Check(f.Root, settings.DropsEntry, settings.Typed(settings.Object, "hooks"))
	reportMoved(f, f.Root.Get("tools", "enableHooks"), "enabled")
	var events []*settings.Node
	for _, n := range f.Root.Get("hooks").Members() {
		if n.Key == "enabled" || n.Key == "disabled" || n.Key == "notifications" {
			reportMoved(f, n, n.Key)
		} else {
			events = append(events, n)
		}
	}
	layout := common.Layout{
		Facts:  &facts,
		Effect: func(string) settings.Effect { return settings.DropsEntry },
		Known:  []string{"type", "command", "timeout", "env", "args", "if", "shell", "async", "onFailure"}, KnownInGroup: []string{"sequential"},
		Group: func(f *settings.File, n *settings.Node, effect settings.Effect) bool {
			return f.Check(n, effect, settings.Typed(settings.Array, "hooks").Required())
		},
		Handler: func(f *settings.File, n *settings.Node, effect settings.Effect) bool {
			return f.Check(n, effect, settings.Choice("type", "command").Required(),
				settings.Field{Name: "command", Want: "a string that is not empty", Valid: func(n *settings.Node) bool { return n.Str() != "" }}.Required())
		},
	}
	for _, h := range layout.Read(f, events) {
		h.Name, h.Env, h.Async, h.Timeout = h.Node.Get("name").Str(), common.Environ(h.Node.Get("env")), false, 0
		if given := h.Node.Get("timeout"); given != nil && !given.Is(settings.Null) {
			// Gemini CLI's timer fires at once for 0, and for anything that is not a number.
			milliseconds, _ := strconv.ParseFloat(given.Text, 64)
			if h.Timeout = time.Millisecond; milliseconds >= 1 && milliseconds < 1<<31 {
				h.Timeout = time.Duration(milliseconds) * time.Millisecond
			}
		}
	}
}

// reportMoved names a switch that stands where earlier releases read it.
func reportMoved(f *settings.File, n *settings.Node, now string) {
	if n != nil {
		f.Report(settings.Misplaced, settings.DropsEntry, n.At, n.Key, "%q is no longer read here, so it switches no hook on or off", n.Key)
		f.Advise(`move it to "hooksConfig": {"` + now + `": ...}`)
	}
}
