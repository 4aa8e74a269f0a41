package probe

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/history"
	"hookcap/internal/host"
	"hookcap/internal/settings"
	"hookcap/internal/trial"
)

// usualEvent stands in where nothing names an event.
const usualEvent = "PreToolUse"

// A candidate is a hook that is collecting payloads.
type candidate struct {
	selector
	entry   *settings.Hook // nil for a hook that is known only from calls or the command line
	command string
	choice  choice
}

type planner struct {
	*trial.Planner
	filter     history.Filter
	ownLog     bool
	candidates []*candidate
}

// Plan returns the hooks to probe, each with its payloads. It runs nothing.
//
// The project's own log gives its hooks as they are configured now, with built-in
// payloads after the captured ones. Any other source gives only what it holds.
func Plan(jobs *trial.Planner, source *history.Source, filter history.Filter) ([]*Hook, error) {
	p := &planner{Planner: jobs, filter: filter, ownLog: source.Path == jobs.Project.Log()}
	if len(p.Program) == 0 {
		p.addConfigured()
		if filter.Last == 0 {
			filter.Hook = "" // a payload can serve a hook that it was not captured for
		}
	}
	err := source.Each(filter, func(e history.Entry) error {
		if e.Stdin.Whole() && e.Stdin.Size > 0 {
			p.offer(e.Call)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(p.Program) > 0 {
		p.narrowToProgram()
	}
	var hooks []*Hook
	for _, c := range p.candidates {
		if len(p.Program) == 0 && !strings.Contains(c.command, p.filter.Hook) {
			continue
		}
		if c.event.FailureBlocks && p.filter.Event == "" && len(p.Program) == 0 && p.ownLog {
			p.Note(fmt.Sprintf("%s hooks change worktrees, so they are probed only with --event %[1]s", c.event.Name))
			continue
		}
		hook, err := p.hook(c)
		if err != nil {
			return nil, err
		}
		if len(hook.inputs) > 0 {
			hooks = append(hooks, hook)
		} else if c.entry != nil && p.usesSamples() && p.filter.Tool == "" {
			p.Note(fmt.Sprintf("%s:%d is not probed: no captured or built-in payload fits its matcher; hookcap doctor checks matchers", c.entry.File.Path, c.entry.Line))
		}
	}
	return hooks, nil
}

// usesSamples reports whether the user asked about hooks, and not about certain calls.
func (p *planner) usesSamples() bool {
	return p.ownLog && p.filter == history.Filter{Event: p.filter.Event, Tool: p.filter.Tool, Hook: p.filter.Hook}
}

func (p *planner) selector(h *host.Host, eventName, matcher, condition string) selector {
	event, _ := h.Event(eventName)
	return selector{host: h, event: event, matcher: h.Matcher(eventName, matcher), condition: condition, inDir: p.Project.Dir}
}

func (p *planner) addConfigured() {
	for _, h := range host.All() {
		for _, entry := range p.Config(h).Hooks {
			command := commandOf(entry)
			if !entry.IsCommand() || entry.Off == settings.Duplicate || !strings.Contains(command, p.filter.Hook) ||
				p.filter.Event != "" && !strings.EqualFold(p.filter.Event, entry.Event) {
				continue
			}
			// A new hook is worth probing before it is trusted.
			probed := entry.Live() || entry.Off == settings.Untrusted
			if probed {
				p.candidates = append(p.candidates, &candidate{selector: p.selector(h, entry.Event, entry.Matcher, entry.If), entry: entry, command: command})
			}
			switch at := fmt.Sprintf("%s:%d", entry.File.Path, entry.Line); {
			case !p.ownLog:
			case !probed:
				p.Note(fmt.Sprintf("%s is not probed: %s; see hookcap doctor", at, entry.Off))
			case !entry.Live():
				p.Note(fmt.Sprintf("%s is probed, though %s does not run it: %s", at, h.Title, entry.Off))
			}
		}
	}
}

func commandOf(entry *settings.Hook) string {
	if entry.Args == nil {
		return entry.CommandOn(runtime.GOOS)
	}
	return capture.Command{Args: append([]string{entry.Command}, entry.Args...)}.String()
}

// offer gives a call to the hooks that it is a payload for.
func (p *planner) offer(call *capture.Call) {
	h, event, command := host.NamedOrDefault(call.Host), cmp.Or(history.About(call).Event, usualEvent), call.Command.String()
	bare, taken := history.PayloadOnly(call), false
	for _, c := range p.candidates {
		if c.entry == nil || c.host != h || c.event.Name != event || !bare && !p.ownLog {
			continue
		}
		// Once an entry is edited, it inherits the payloads of what it used to be.
		own := c.command == command
		if (own || bare || call.Hook != nil && call.Hook.File == c.entry.File.Path && !p.isConfigured(command)) && c.accepts(call.Stdin.Data) {
			c.choice.offer(call)
		}
		taken = taken || own
	}
	fromEntry := p.ownLog && call.Hook != nil && call.Hook.File != "" && call.Hook.Scope != string(settings.Flag)
	if len(p.Program) == 0 && (taken || bare || fromEntry || command == "") {
		return // a hook that has left the settings is not run again
	}
	i := slices.IndexFunc(p.candidates, func(c *candidate) bool {
		return c.entry == nil && c.host == h && c.event.Name == event && c.command == command
	})
	if i < 0 {
		i = len(p.candidates)
		p.candidates = append(p.candidates, &candidate{selector: p.selector(h, event, "", ""), command: command})
	}
	p.candidates[i].choice.offer(call)
}

func (p *planner) isConfigured(command string) bool {
	return slices.ContainsFunc(p.candidates, func(c *candidate) bool { return c.entry != nil && c.command == command })
}

// narrowToProgram leaves one candidate an event, with the payloads that suit the
// typed program: those of a hook with its name, or else those that a guard gets.
func (p *planner) narrowToProgram() {
	h, event := host.All()[0], cmp.Or(p.filter.Event, usualEvent)
	for _, other := range slices.Backward(host.All()) {
		for _, e := range other.Events {
			if strings.EqualFold(e.Name, event) {
				h, event = other, e.Name
			}
		}
	}
	name := history.HookName(capture.Command{Args: p.Program})
	namesake := func(c *candidate) bool { return history.HookName(capture.Command{Text: c.command}) == name }
	hasNamesake := slices.ContainsFunc(p.candidates, namesake)
	var merged []*candidate
	for _, c := range p.candidates {
		if hasNamesake && !namesake(c) || !hasNamesake && p.usesSamples() && c.event.Name != event {
			continue
		}
		i := slices.IndexFunc(merged, func(m *candidate) bool { return m.host == c.host && m.event.Name == c.event.Name })
		if i < 0 {
			merged = append(merged, c)
			continue
		}
		for _, call := range c.choice.calls() {
			merged[i].choice.offer(call)
		}
	}
	if _, known := h.Event(event); known && len(merged) == 0 {
		merged = append(merged, &candidate{selector: p.selector(h, event, "", "")})
	}
	p.candidates = merged
}

func (p *planner) hook(c *candidate) (*Hook, error) {
	hook := &Hook{host: c.host, event: c.event, project: p.Project.Dir, typed: len(p.Program) > 0}
	if c.entry != nil && runtime.GOOS != "windows" {
		hook.onWindows = c.entry.CommandWindows
	}
	captured := c.choice.calls()
	for _, call := range captured {
		job, err := p.job(c, call)
		if err != nil {
			return nil, err
		}
		hook.inputs = append(hook.inputs, input{Job: job, fromFile: !p.ownLog, guessed: hook.typed && p.usesSamples()})
	}
	// Captures alone serve unless a guard has yet to block anything, or to pass anything.
	if !p.usesSamples() || len(captured) > 0 && (!guards(c.event) || len(c.choice.blocked) > 0 && len(c.choice.others) > 0) {
		return hook, nil
	}
	tool := p.filter.Tool
	if c.entry == nil && !hook.typed { // its matcher is not known
		tool = history.About(captured[0]).Tool
	}
	for _, x := range c.samples(tool) {
		in := input{builtIn: true, tempting: x.tempting, guessed: hook.typed}
		if c.entry == nil && !hook.typed {
			in.Job = setup{Job: hook.inputs[0].Job}.withPayload(x.payload).Job
		} else {
			var err error
			if in.Job, err = p.job(c, x.call(c.host)); err != nil {
				return nil, err
			}
		}
		hook.inputs = append(hook.inputs, in)
	}
	return hook, nil
}

func (p *planner) job(c *candidate, call *capture.Call) (trial.Job, error) {
	if c.entry != nil {
		return p.ForHook(call, c.host, c.entry), nil
	}
	jobs, err := p.Jobs(call)
	if err != nil {
		return trial.Job{}, err
	}
	job := jobs[0]
	if len(p.Program) > 0 {
		// A path that was typed in a shell says nothing of how the hook is configured.
		for i, arg := range job.Target.Command.Args {
			path := filepath.Join(job.Target.Dir, arg)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && (i > 0 || filepath.Base(arg) != arg) {
				job.Target.Command.Args[i] = path
			}
		}
	}
	return job, nil
}
