package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

// OtherAgent is the id of the rule for a guard that was written for one agent, and does not work under another that runs it.
const OtherAgent = "other-agent"

// UnderGuest returns the faults that guards have under a guest, which is an agent that reads another agent's settings.
func UnderGuest(c agent.Config, disk *script.Disk, seen *Sightings) []finding.Finding {
	c.Hooks = slices.DeleteFunc(c.Hooks, func(h *settings.Hook) bool {
		event, _ := c.Agent.Facts().Event(h.Event)
		return event.Gate != verdict.GateTool && event.Gate != verdict.GatePrompt && event.Gate != verdict.GatePermission
	})
	c = c.Only(func(f *settings.File) bool {
		return slices.ContainsFunc(c.Hooks, func(h *settings.Hook) bool { return h.File == f })
	})
	if c.Project.State, c.Unread = "", nil; c.Files == nil || c.Hooks == nil {
		return nil
	}
	return slices.DeleteFunc(InSettings(c, disk, seen), func(f finding.Finding) bool {
		// These rules would be wrong here: the config has only some of the guest's files, and a guest skips the events that it lacks.
		return !f.Serious() && f.Rule != "unchecked" || phrase.Listed("unread-settings unknown-event duplicate-hook", f.Rule)
	})
}

// AsOtherAgent rewords a fault that only a guest has. It drops the edit, as the file's own agent may need what is there.
func AsOtherAgent(guest agent.Agent, f finding.Finding) finding.Finding {
	if title := guest.Facts().Title; !strings.Contains(f.Consequence, title) {
		f.Consequence = "under " + title + ", " + f.Consequence
	}
	f.Rule, f.Severity, f.Detail, f.Edit = OtherAgent, min(f.Severity, finding.Warning), guest.Facts().Name+f.Rule+f.Detail, nil
	return f
}

// otherAgent asks the agent about each habit that the guard's source shows.
func otherAgent(h *hook) (found *report) {
	if h.host == agents.Default() || !h.guards() {
		return nil
	}
	var text strings.Builder
	for _, src := range h.sources() {
		text.WriteString(src.Text + "\n")
	}
	for _, check := range []func(*hook, string) (why, fix string){vainRefusal, foreignTool, foreignField} {
		if why, fix := check(h, text.String()); why != "" {
			found = found.and(warning("under "+h.facts.Title+", this guard never blocks", why, fix).about(why))
		}
	}
	return found
}

// A way is how a hook refuses, and the sign of that in its source.
type way struct {
	sign           lazy.Pattern
	name           string
	status         int
	stdout, stderr string
}

const saysSomething lazy.Pattern = `>&2|std(?:err|out)|\b(?:echo|printf?|puts|warn|console\.|logg(?:er|ing)|Write-)|\|\|\s*exit 2`

// isValue is what stands between a key and its value in most languages.
const isValue = `\\?["']?\s*(?:[:=]|=>)\s*\\?["']?`

func ways(event string) []way {
	return []way{
		{exitsWith2, "exit 2", 2, "", "why"},
		{`hookSpecificOutput(?s:.*)permissionDecision|permissionDecision(?s:.*)hookSpecificOutput`, "hookSpecificOutput.permissionDecision", 0,
			`{"hookSpecificOutput":{"hookEventName":"` + event + `","permissionDecision":"deny","permissionDecisionReason":"why"}}`, ""},
		{`permissionDecision\b`, "permissionDecision", 0, `{"permissionDecision":"deny"}`, ""},
		{`\bdecision` + isValue + `block`, `"decision":"block"`, 0, `{"decision":"block","reason":"why"}`, ""},
		{`\bdecision` + isValue + `deny`, `"decision":"deny"`, 0, `{"decision":"deny","reason":"why"}`, ""},
		{`\bpermission` + isValue + `deny`, `"permission":"deny"`, 0, `{"permission":"deny"}`, ""},
		{`\bcontinue` + isValue + `(?i:false)`, `"continue":false`, 0, `{"continue":false}`, ""},
	}
}

// vainRefusal finds a guard none of whose ways to refuse counts with the agent.
func vainRefusal(h *hook, text string) (why, fix string) {
	var vain []string
	for _, w := range ways(h.event.Name) {
		if !w.sign.In(text) || w.name == "permissionDecision" && strings.Count(text, "hookSpecificOutput") >= len(w.sign.Regexp().FindAllString(text, -1)) {
			continue
		}
		if w.status == 2 && !saysSomething.In(text) {
			w.name, w.stderr = "exit 2 with no message", ""
		}
		v := h.host.Judge(&capture.Call{
			Hook: h.entry.Definition(), Stdin: capture.Stream{Data: h.facts.Sample(h.event.Name, "", "/")},
			Stdout: capture.Stream{Data: []byte(w.stdout)}, Stderr: capture.Stream{Data: []byte(w.stderr)}, Result: capture.Result{Status: capture.Exited, ExitCode: w.status},
		})
		if v.Objects() {
			return "", ""
		}
		if vain = append(vain, w.name); len(v.Problems) > 0 {
			fix = v.Problems[0].Fix
		}
	}
	if vain == nil {
		return "", ""
	}
	return fmt.Sprintf("it refuses by %s, which does not count on %s", phrase.OneOf(vain), h.event.Name), fix
}

func hasWord(text, word string) bool {
	return strings.Contains(text, word) && regexp.MustCompile(`(?:^|[^\w/])`+regexp.QuoteMeta(word)+`\b`).MatchString(text)
}

// foreignTool finds a test for a tool under the name that most agents have for it, and not under this one's.
func foreignTool(h *hook, text string) (why, fix string) {
	usual := agents.Default().Facts()
	if !h.event.AboutTool() || !hasWord(text, usual.Fields.Tool) && !hasWord(text, h.facts.Fields.Tool) {
		return "", ""
	}
	for _, name := range usual.SampleTools() {
		switch own := h.facts.SampleOf(name).Name; {
		case !slices.Contains(h.facts.SampleTools(), own) || missesTool(h.matcher(), own):
		case hasWord(text, own):
			return "", ""
		case why == "" && hasWord(text, name):
			why, fix = fmt.Sprintf("it tests for the tool %s, which %s calls %s", name, h.facts.Title, own), "accept both names"
		}
	}
	return why, fix
}

// foreignField finds a guard that reads the command or the path only where most agents have it.
func foreignField(h *hook, text string) (why, fix string) {
	usual, own := agents.Default().Facts().Fields, h.facts.Fields
	for _, pair := range [][2]string{{usual.Command, own.Command}, {usual.Files[0], own.Files[0]}} {
		theirs, ours := pair[0], pair[1]
		reads := func(path string) bool {
			return slices.ContainsFunc(h.sources(), func(src *script.Source) bool {
				return slices.ContainsFunc(src.PayloadReads(), func(r script.Read) bool { return r.Path == path })
			})
		}
		asKey := phrase.ContainsAny(text, `"`+lastKey(ours)+`"`, "'"+lastKey(ours)+"'") && lastKey(ours) != lastKey(theirs)
		if theirs != ours && h.event.Gate == verdict.GateTool && reads(theirs) && !reads(ours) && !asKey && h.fieldMeant(usual.Input) == "" {
			return fmt.Sprintf("it reads %s, and %s sends that as %s", theirs, h.facts.Title, ours), "read either"
		}
	}
	return "", ""
}
