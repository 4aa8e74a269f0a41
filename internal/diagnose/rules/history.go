package rules

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"time"

	"hookcap/capture"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// A History follows hooks from call to call, in bounded memory.
type History struct {
	hooks    map[[2]string]*past // by event and command
	order    []*past
	sessions map[string]*session
}

// NewHistory returns a History of no calls.
func NewHistory() *History {
	return &History{hooks: map[[2]string]*past{}, sessions: map[string]*session{}}
}

// past is what the calls of one hook have shown so far.
type past struct {
	latest           Call // without its streams
	calls            int
	answered, silent int
	fastest          time.Duration
	// open lists the calls of other sessions that were running all through the latest call, and then that call.
	open []span

	session *session // of the latest call
}

type span struct {
	session    string
	start, end time.Time
}

// A session is what the calls of one conversation have shown so far.
type session struct {
	streaks map[string]int // of stops held back in a row, by command
	// turn counts the different inputs that guards were given, the latest of which is input.
	turn    int
	input   [sha256.Size]byte
	answers map[question]answer
}

type question struct {
	command string
	input   [sha256.Size]byte
}

type answer struct {
	call, reason string
	effect       verdict.Effect
	turn         int
}

// maxTracked bounds each table of a History.
const maxTracked = 1000

// Examine returns the faults that a call shows, by itself or after the earlier ones, and remembers it.
func (h *History) Examine(c Call) []finding.Finding {
	if !c.examinable() {
		return nil
	}
	r := newRun(c)
	p := h.pastOf(r)
	p.enter(r)
	r.past = *p
	found := r.findings()
	p.leave(r)
	return found
}

func (h *History) pastOf(r *run) *past {
	key := hookKey(r.event.Name, r.call.Command)
	p := h.hooks[key]
	if p == nil {
		if p = new(past); len(h.hooks) < maxTracked {
			h.hooks[key], h.order = p, append(h.order, p)
		}
	}
	if len(h.sessions) > maxTracked/10 {
		clear(h.sessions)
	}
	id := phrase.Clip(r.payload.Session() + r.payload.Get(r.payload.Fields.Subagent))
	if h.sessions[id] == nil || len(h.sessions[id].answers)+len(h.sessions[id].streaks) > maxTracked {
		h.sessions[id] = &session{streaks: map[string]int{}, answers: map[question]answer{}}
	}
	p.session = h.sessions[id]
	return p
}

func hookKey(event string, command capture.Command) [2]string {
	return [2]string{phrase.Clip(event), phrase.ClipTo(command.String(), 2000)}
}

func (r *run) name() string { return phrase.Clip(r.call.Command.String()) }

// enter notes what the rules need to know of a call's place among the others.
func (p *past) enter(r *run) {
	this := span{phrase.Clip(r.payload.Session()), r.call.Time, r.call.Time.Add(r.call.Result.Duration)}
	p.open = append(slices.DeleteFunc(p.open[:min(len(p.open), 10)], func(s span) bool {
		return s.session == this.session || !s.start.Before(this.start) || !s.end.After(this.end)
	}), this)
	s, command := p.session, r.name()
	if r.event.Gate == verdict.GateStop {
		if r.verdict.Effect != verdict.Block || !r.payload.Continuing() {
			delete(s.streaks, command)
		}
		if r.verdict.Effect == verdict.Block {
			s.streaks[command]++
		}
	}
	if r.guards() {
		if input := sha256.Sum256([]byte(r.payload.Tool() + r.payload.Get(r.payload.Fields.Input) + r.payload.Get(r.payload.Fields.Prompt))); input != s.input {
			s.turn, s.input = s.turn+1, input
		}
	}
}

func (p *past) leave(r *run) {
	if r.guards() && !r.verdict.Failed() && r.verdict.State == "" {
		p.session.answers[question{r.name(), p.session.input}] = answer{r.call.ID, phrase.Clip(r.verdict.Reason), r.verdict.Effect, p.session.turn}
	}
	if r.answered(r.verdict) {
		p.answered++
	} else if len(r.call.Stdout.Data)+len(r.call.Stderr.Data) == 0 {
		p.silent++
	}
	if took := r.call.Result.Duration; r.call.Result.Status == capture.Exited {
		p.calls, p.fastest = p.calls+1, min(cmp.Or(p.fastest, took), took)
		call := *r.call
		call.Stdin.Data, call.Stdout.Data, call.Stderr.Data = nil, nil, nil
		p.latest = Call{Call: &call, Agent: r.host, Event: r.event.Name, Disk: r.disk}
	}
}

// Answered reports whether a hook has objected or spoken in any of its calls.
func (h *History) Answered(event string, command capture.Command) bool {
	p := h.hooks[hookKey(event, command)]
	return p != nil && p.answered > 0
}

// Findings returns the faults that show only in all the calls of a hook together. Traced are some of those calls.
func (h *History) Findings(traced ...Call) (found []finding.Finding) {
	for _, p := range h.order {
		if p.calls == 0 {
			continue
		}
		r := newRun(p.latest)
		for _, c := range traced {
			if c.Trace != nil && h.hooks[hookKey(c.Event, c.Command)] == p {
				r = newRun(c)
			}
		}
		r.past = *p
		for _, rule := range all() {
			if rule.calls != nil {
				found = append(found, r.label(rule, rule.calls(r))...)
			}
		}
	}
	return found
}
