package probe

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/settings"
	"hookcap/internal/trial"
)

// A candidate is a hook that is collecting payloads.
type candidate struct {
	trial.Selector
	entry   *settings.Hook // nil for a hook that is known only from calls or the command line
	command string
	choice  choice
}

type planner struct {
	*trial.Planner
	filter history.Filter
	ownLog bool
	// usesSamples is set when the user asked about hooks, and not about certain calls.
	usesSamples bool
	candidates  []*candidate
}

// Plan returns the hooks to probe, each with its payloads. It runs nothing.
//
// The project's own log gives its hooks as they are configured now, with built-in
// payloads after the captured ones. Any other source gives only what it holds.
func Plan(jobs *trial.Planner, calls diagnose.Selection) ([]*Hook, error) {
	p := &planner{Planner: jobs, filter: calls.Filter, ownLog: calls.Source.ProjectLog}
	aboutCalls := calls
	aboutCalls.Filter.Event, aboutCalls.Filter.Tool, aboutCalls.Filter.Hook = "", "", ""
	p.usesSamples = p.ownLog && !aboutCalls.Filtered()
	if len(p.Program) == 0 {
		p.addConfigured()
		if calls.Filter.Last == 0 {
			calls.Filter.Hook = "" // a payload can serve a hook that it was not captured for
		}
	}
	err := calls.Each(func(e *diagnose.Analysis) error {
		if e.Stdin.Whole() && e.Stdin.Size > 0 {
			p.offer(e)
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
		if c.Event.DoesTheWork() && p.filter.Event == "" && len(p.Program) == 0 && p.ownLog {
			p.Note(fmt.Sprintf("%s hooks change worktrees, so they are probed only with --event %[1]s", c.Event.Name))
			continue
		}
		hook, err := p.hook(c)
		if err != nil {
			return nil, err
		}
		if len(hook.inputs) > 0 {
			hooks = append(hooks, hook)
		} else if c.entry != nil && p.usesSamples && p.filter.Tool == "" {
			p.Note(fmt.Sprintf("%s:%d is not probed: no captured or built-in payload fits its matcher; hookcap doctor checks matchers", c.entry.File.Path, c.entry.Line))
		}
	}
	switch {
	case len(hooks) > 0:
		return hooks, nil
	case calls.Filtered() || p.filter.Hook != "":
		return nil, errors.New("no hook or call passes the filters; hookcap status shows the hooks, and hookcap list the calls")
	case !p.ownLog:
		return nil, trial.ErrNoHook
	}
	return nil, fmt.Errorf("%s has no hooks to probe; name one: hookcap probe -- python3 guard.py", p.Project.Dir)
}

func (p *planner) addConfigured() {
	for _, h := range agents.All() {
		for _, entry := range p.Heeded(h).Hooks {
			command := commandOf(entry)
			if !entry.IsCommand() || entry.Off == settings.Duplicate || !strings.Contains(command, p.filter.Hook) ||
				p.filter.Event != "" && !strings.EqualFold(p.filter.Event, entry.Event) {
				continue
			}
			// A new hook is worth probing before it is trusted.
			probed := entry.Live() || entry.Off == settings.Untrusted
			if probed {
				p.candidates = append(p.candidates, &candidate{Selector: p.Selector(h, entry.Event, entry.Matcher, entry.If), entry: entry, command: command})
			}
			switch at := fmt.Sprintf("%s:%d", entry.File.Path, entry.Line); {
			case !p.ownLog:
			case !probed:
				p.Note(fmt.Sprintf("%s is not probed: %s; see hookcap doctor", at, entry.Off))
			case !entry.Live() && !entry.Distrust.Asks:
				p.Note(fmt.Sprintf("%s is probed, though %s does not run it: %s", at, h.Facts().Title, entry.Off))
			}
		}
	}
}

// usualEvent stands in where nothing names an event.
func usualEvent() string { return agents.Default().Facts().Events[0].Name }

func commandOf(entry *settings.Hook) string {
	if entry.Args == nil {
		return entry.CommandOn(runtime.GOOS)
	}
	return entry.String()
}

// offer gives a call to the hooks that it is a payload for.
func (p *planner) offer(call *diagnose.Analysis) {
	h, event, command := call.Agent, cmp.Or(call.Event, usualEvent()), call.Command.String()
	bare, taken := history.PayloadOnly(call.Call), false
	named := call.Payload.Event() != "" // a payload too damaged to name its event cannot serve as the run with no trap
	for _, c := range p.candidates {
		if c.entry == nil || c.Host != h || !h.Facts().Gets(c.Event.Name, event) || !bare && !p.ownLog {
			continue
		}
		// An entry that has been edited also gets the calls of its file's former commands.
		own := c.command == command
		if (own || bare || call.Hook != nil && call.Hook.File == c.entry.File.Path && !p.isConfigured(command)) && named && c.Accepts(call.Stdin.Data) {
			c.choice.offer(call)
		}
		taken = taken || own
	}
	fromEntry := p.ownLog && call.Hook != nil && call.Hook.File != "" && call.Hook.Scope != string(settings.Flag)
	if len(p.Program) == 0 && (taken || bare || fromEntry || command == "") {
		return // a hook that has left the settings is not run again
	}
	i := slices.IndexFunc(p.candidates, func(c *candidate) bool {
		return c.entry == nil && c.Host == h && c.Event.Name == event && c.command == command
	})
	if i < 0 {
		i = len(p.candidates)
		p.candidates = append(p.candidates, &candidate{Selector: p.Selector(h, event, "", ""), command: command})
	}
	p.candidates[i].choice.offer(call)
}

func (p *planner) isConfigured(command string) bool {
	return slices.ContainsFunc(p.candidates, func(c *candidate) bool { return c.entry != nil && c.command == command })
}

// narrowToProgram leaves one candidate an event, with the payloads that suit the
// typed program: those of a hook with its name, or else those that a guard gets.
func (p *planner) narrowToProgram() {
	h, event := agents.Default(), cmp.Or(p.filter.Event, usualEvent())
	for _, other := range slices.Backward(agents.All()) {
		for _, e := range other.Facts().Events {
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
		if hasNamesake && !namesake(c) || !hasNamesake && p.usesSamples && c.Event.Name != event {
			continue
		}
		i := slices.IndexFunc(merged, func(m *candidate) bool { return m.Host == c.Host && m.Event.Name == c.Event.Name })
		if i < 0 {
			merged = append(merged, c)
			continue
		}
		for _, call := range c.choice.calls() {
			merged[i].choice.offer(call)
		}
	}
	if _, known := h.Facts().Event(event); known && len(merged) == 0 {
		merged = append(merged, &candidate{Selector: p.Selector(h, event, "", "")})
	}
	p.candidates = merged
}

func (p *planner) hook(c *candidate) (*Hook, error) {
	hook := &Hook{Selector: c.Selector, typed: len(p.Program) > 0}
	if c.entry != nil && runtime.GOOS != "windows" {
		hook.onWindows = c.entry.CommandWindows
	}
	captured := c.choice.calls()
	for _, call := range captured {
		job, err := p.job(c, call)
		if err != nil {
			return nil, err
		}
		hook.inputs = append(hook.inputs, &input{Job: job, fromFile: !p.ownLog, guessed: hook.typed && p.usesSamples})
	}
	// Built-in payloads are added if nothing was captured, or if a guard's calls lack a blocked or a passed one.
	if !p.usesSamples || len(captured) > 0 && (!trial.Guards(c.Event) || len(c.choice.blocked) > 0 && len(c.choice.others) > 0) {
		return hook, nil
	}
	tool, recordedOnly := p.filter.Tool, c.entry == nil && !hook.typed
	if recordedOnly { // its matcher is not known
		tool = captured[0].Payload.Tool()
	}
	for _, x := range samples(c.Selector, tool) {
		call := history.FromPayload("built-in", x.payload)
		call.Host = c.Host.Facts().Name
		if recordedOnly {
			*call = hook.inputs[0].Under(trial.Payload(x.payload)).Call
		}
		job, err := p.job(c, diagnose.Analyze(call))
		if err != nil {
			return nil, err
		}
		hook.inputs = append(hook.inputs, &input{Job: job, builtIn: true, tempting: x.tempting, guessed: hook.typed})
	}
	return hook, nil
}

func (p *planner) job(c *candidate, call *diagnose.Analysis) (trial.Job, error) {
	if c.entry != nil {
		return p.ForHook(call.Call, c.Host, c.entry), nil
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
