// Package fire gives a payload to every hook that an agent would give it to, with no agent.
//
// A [Shot] describes a call that is made up, and a [Range] runs the hooks of one project:
//
//	payload, _ := shot.Payload(project.Dir)
//	result, _ := fire.At(project).Fire(ctx, fire.Occurrence{Agent: shot.Agent, Event: shot.Event, Payload: payload})
package fire

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"hookcap/internal/agent"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/trial"
	"hookcap/internal/verdict"
	"hookcap/internal/world"
)

// A Range runs the hooks of one project, as if the agents trusted it. It reads each agent's settings once.
type Range struct {
	trial.Planner
	// Only, if it is set, chooses the hooks that take part.
	Only func(*settings.Hook) bool

	configs map[string]agent.Config
}

// At returns the range of a project. Any configs stand in for what their agents would load.
func At(project home.Project, configs ...agent.Config) *Range {
	r := &Range{Planner: trial.Planner{Project: project}, configs: map[string]agent.Config{}}
	for _, c := range configs {
		r.trust(c)
	}
	return r
}

// Hooks returns what an agent reads in the project.
func (r *Range) Hooks(a agent.Agent) agent.Config {
	if _, read := r.configs[a.Facts().Name]; !read {
		r.trust(agent.Config{Agent: a, Config: r.Config(a)})
	}
	return r.configs[a.Facts().Name]
}

// trust switches on the hooks that only wait for the project to be trusted. Those that the user has
// switched off stay off, and so do untrusted hooks from outside the project.
func (r *Range) trust(c agent.Config) {
	for _, h := range c.Hooks {
		if d := h.Distrust; h.Off == settings.Untrusted && d != nil && !d.Chosen && (d.Project || r.owns(h)) {
			h.Off = ""
		}
	}
	r.configs[c.Agent.Facts().Name] = c
}

func (r *Range) owns(h *settings.Hook) bool { return files.Within(r.Project.Root, h.File.Path) }

// An Occurrence is one payload that an agent sends for an event.
type Occurrence struct {
	Agent   agent.Agent
	Event   string
	Payload []byte
	Page    codepage.Page // of the Windows to emulate, if any
}

// Captured returns the occurrence that a call answered, with its project's paths moved to this one.
func (r *Range) Captured(c *diagnose.Analysis) Occurrence {
	page, _ := codepage.ByNumber(c.Context.CodePage)
	o := Occurrence{c.Agent, cmp.Or(c.Event, c.Agent.Facts().Events[0].Name), c.Stdin.Data, page}
	if was := cmp.Or(world.PlacesOf(c.Call).Project, c.Payload.Get(c.Payload.Fields.Dir)); world.IsAbs(was) && !files.Within(r.Project.Root, was) {
		o.Payload = world.Moves{}.Add(was, r.Project.Dir).JSON(o.Payload)
	}
	return o
}

// Tool returns the name of the tool that the occurrence is about, or "".
func (o Occurrence) Tool() string { return o.Agent.Payload(o.Payload).Tool() }

// A Result is what an agent would make of an occurrence.
type Result struct {
	Occurrence
	// Verdict combines those of the hooks that ran.
	Verdict verdict.Verdict
	Ran     []Run
	// Skipped lists the event's other hooks. Those that the agent might run are also Unexamined.
	Skipped, Unexamined []diagnose.Firing
	// Obstacle says which settings file hookcap cannot read, or, with Stopped, which one keeps the agent from starting.
	Obstacle string
	Stopped  bool
}

func (r *Result) findObstacle(config agent.Config) {
	for _, file := range config.Files {
		for _, p := range file.Problems {
			if !r.Stopped && (p.Kind == settings.Unreadable || p.Effect == settings.StopsHost) {
				r.Obstacle, r.Stopped = fmt.Sprintf("%s: %s: %s", p.Consequence(r.Agent.Facts().Title), file.Path, p.Message), p.Kind != settings.Unreadable
			}
		}
	}
}

// A Run is one hook's answer.
type Run struct {
	diagnose.Firing
	*trial.Outcome

	job trial.Job
}

// Broken reports whether any hook malfunctioned.
func (r *Result) Broken() bool {
	return slices.ContainsFunc(r.Ran, func(run Run) bool { return run.Broken })
}

// Fire runs the hooks as the agent does, side by side or in turn. Unless their entries say otherwise,
// they run in the folder that the payload names, if that is one of the project's.
func (r *Range) Fire(ctx context.Context, o Occurrence, conditions ...trial.Condition) (*Result, error) {
	result, facts, config := &Result{Occurrence: o}, o.Agent.Facts(), r.Hooks(o.Agent)
	result.findObstacle(config)
	for _, unread := range config.Unread {
		if r.Note != nil {
			r.Note("hooks may be added or switched off, as hookcap cannot read " + unread)
		}
	}
	for _, each := range o.withOthers(r.Project.Dir) {
		r.prepare(each, result, conditions)
	}
	slices.SortStableFunc(result.Ran, func(a, b Run) int { return slices.Index(config.Hooks, a.Entry) - slices.Index(config.Hooks, b.Entry) })
	var err error
	if s, ok := o.Agent.(agent.Sequencer); ok && slices.ContainsFunc(result.Ran, func(run Run) bool { return s.InTurn(run.Entry) }) {
		err = result.runInTurn(ctx, s)
	} else {
		err = result.runTogether(ctx)
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	event, _ := facts.Event(o.Event)
	result.combine(event)
	return result, nil
}

func (r *Result) runTogether(ctx context.Context) error {
	errs, slots := make([]error, len(r.Ran)), make(chan struct{}, 32)
	var running sync.WaitGroup
	for i, run := range r.Ran {
		slots <- struct{}{}
		running.Go(func() {
			r.Ran[i].Outcome, errs[i] = run.job.Run(ctx)
			<-slots
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}

// runInTurn gives each hook its payload as those before it have changed it.
func (r *Result) runInTurn(ctx context.Context, s agent.Sequencer) (err error) {
	waiting := r.Ran
	r.Ran = nil
	for _, run := range waiting {
		payload := append([]byte{}, run.job.Call.Stdin.Data...) // never nil, which means that the hook is skipped
		for i := 0; i < len(r.Ran) && payload != nil; i++ {
			payload = s.Relay(r.Ran[i].Call, payload)
		}
		if payload == nil {
			run.Fires, run.Why = agent.No, "an earlier hook has blocked the call"
			r.Skipped = append(r.Skipped, run.Firing)
		} else if run.Outcome, err = run.job.Run(ctx, trial.Payload(payload)); err != nil {
			return err
		} else {
			r.Ran = append(r.Ran, run)
		}
	}
	return nil
}

// prepare adds the hooks of an occurrence to a result: those that run, with their jobs, and those that do not.
func (r *Range) prepare(o Occurrence, result *Result, conditions []trial.Condition) {
	payload := o.Agent.Payload(o.Payload)
	event, _ := o.Agent.Facts().Event(o.Event)
	for _, f := range diagnose.Firings(r.Hooks(o.Agent), o.Event, payload.Get(event.Subject), o.Payload) {
		switch {
		case r.Only != nil && !r.Only(f.Entry):
		case f.Fires == agent.No, f.Entry.File.Format == settings.FrontMatter:
			result.Skipped = append(result.Skipped, f)
		case !f.Entry.IsCommand():
			f.Why = fmt.Sprintf("only %s can run a hook of type %q", o.Agent.Facts().Title, f.Entry.Type)
			result.Skipped, result.Unexamined = append(result.Skipped, f), append(result.Unexamined, f)
		default:
			job := r.ForHook(history.FromAgent(o.Agent, "fired", o.Payload), o.Agent, f.Entry).
				Under(trial.Entry(o.Event, cmp.Or(f.Entry.Timeout, event.Timeout)), trial.AnyTranscript())
			if dir := payload.Get(payload.Fields.Dir); f.Entry.Dir == "" && files.Within(r.Project.Root, dir) && files.IsDir(dir) {
				job = job.Under(trial.Folder(dir))
			}
			if !o.Page.IsZero() {
				job = job.Under(trial.CodePage(o.Page))
			}
			result.Ran = append(result.Ran, Run{Firing: f, job: job.Under(conditions...)})
		}
	}
}

func (r *Result) combine(event agent.Event) {
	var group []*diagnose.Analysis
	for _, run := range r.Ran {
		group = append(group, run.Analysis)
	}
	if group != nil {
		r.Verdict = diagnose.Combine(group)
		return
	}
	facts := r.Agent.Facts()
	r.Verdict = verdict.Verdict{
		Effect: verdict.Proceed, Basis: verdict.Basis{Host: facts.Title, Version: facts.Version},
		Occasion: verdict.Occasion{Event: r.Event, Gate: event.Gate, Step: event.Step, Tool: r.Tool()},
	}
	if event.Measured {
		r.Verdict.Basis.MeasuredOn = facts.Version
	}
}
