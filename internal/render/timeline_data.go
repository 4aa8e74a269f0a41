package render

import (
	"bytes"
	"fmt"
	"slices"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/shell"
	"hookcap/internal/verdict"
)

// The page's script draws these values. Unlike those of --json, they are no promise to anybody else.
// Times are in milliseconds.
type (
	pageAction struct {
		Key     string      `json:"key"`
		Time    int64       `json:"time,omitzero"`
		Event   string      `json:"event"`
		Tool    string      `json:"tool"`
		Subject string      `json:"subject"`
		Session string      `json:"session"`
		Tone    tone        `json:"tone"` // the gravest of its calls'
		Verdict pageVerdict `json:"verdict"`
		Waited  float64     `json:"waited"`
		Unended bool        `json:"unended,omitzero"`
		Bare    bool        `json:"bare,omitzero"` // no hook has run on the payload
		Calls   []pageCall  `json:"calls"`
	}
	pageVerdict struct {
		Tone     tone   `json:"tone"`
		Outcome  string `json:"outcome"`
		Sentence string `json:"sentence,omitempty"`
		Blocked  bool   `json:"blocked,omitzero"`
		Told     facts  `json:"told,omitempty"`
	}
	pageCall struct {
		ID         string        `json:"id"`
		Hook       string        `json:"hook"`
		Start      float64       `json:"start"` // after the action's
		Took       float64       `json:"took"`
		Unended    bool          `json:"unended,omitzero"`
		Overruled  bool          `json:"overruled,omitzero"` // by another hook's answer
		Background bool          `json:"background,omitzero"`
		Tone       tone          `json:"tone"`
		Verdict    pageVerdict   `json:"verdict"`
		Findings   []pageFinding `json:"findings,omitempty"`
		Damage     *pageDamage   `json:"damage,omitzero"`
		Facts      facts         `json:"facts"`
		Streams    []pageStream  `json:"streams"`
		Args       string        `json:"args"` // choose the call in a hookcap command
	}
	pageFinding struct {
		Rule     string      `json:"rule"`
		Severity string      `json:"severity"`
		Message  string      `json:"message"`
		Evidence []string    `json:"evidence,omitempty"`
		Damage   *pageDamage `json:"damage,omitzero"`
		Cure     facts       `json:"cure,omitempty"`
	}
	pageDamage struct {
		Sentence    string         `json:"sentence"`
		Rows        []codepage.Row `json:"rows,omitempty"`
		Consequence string         `json:"consequence"`
		Facts       facts          `json:"facts,omitempty"`
	}
	pageStream struct {
		Name  string `json:"name"`
		About string `json:"about"`
		Text  string `json:"text,omitempty"`
		Same  bool   `json:"same,omitzero"` // as that of the action's first call
	}
)

// A tone is how much attention something needs, the most first.
type tone int

const (
	toneFailed  tone = iota
	toneWarned       // it has a serious finding
	toneBlocked      // the hook stood in the agent's way
	toneUnknown      // hookcap cannot say that it went well
	toneOK
)

func newPageVerdict(v verdict.Verdict) pageVerdict {
	p := pageVerdict{toneOK, v.Outcome(), Sentence(v), v.Effect == verdict.Block, told(v)}
	switch {
	case v.Failed():
		p.Tone = toneFailed
	case v.Objects() || v.Effect == verdict.Defer:
		p.Tone = toneBlocked
	case v.Effect == verdict.Unknown || v.State != "" && v.State != verdict.Async || len(v.Doubts) > 0:
		p.Tone = toneUnknown
	}
	return p
}

func newPageAction(calls []Shown, file string) pageAction {
	action := diagnose.Action(each(calls, func(c Shown) *diagnose.Analysis { return c.Analysis }))
	first, start := action[0], action.Start()
	combined := diagnose.Combine(action)
	waited, whole := action.Waited()
	p := pageAction{
		Key: fmt.Sprint(first.Time.UnixMicro(), first.ID), Event: first.Event, Tool: first.Payload.Tool(), Subject: subject(first, 240), Session: first.Payload.Session(),
		Tone: toneOK, Verdict: newPageVerdict(combined), Waited: milliseconds(waited), Unended: !whole, Bare: history.PayloadOnly(first.Call),
	}
	if !start.IsZero() {
		p.Time = start.UnixMilli()
	}
	for i, c := range calls {
		call := newPageCall(c, file)
		call.Start, p.Tone = milliseconds(c.Time.Sub(start)), min(p.Tone, call.Tone)
		call.Overruled = c.Verdict.Effect != combined.Effect
		if i > 0 && bytes.Equal(c.Stdin.Data, first.Stdin.Data) {
			call.Streams[0].Text, call.Streams[0].Same = "", true
		}
		p.Calls = append(p.Calls, call)
	}
	if len(calls) == 1 { // its own verdict says it
		p.Verdict.Sentence, p.Verdict.Told = "", nil
	}
	return p
}

func newPageCall(v Shown, file string) pageCall {
	c := pageCall{
		ID: v.ID, Hook: history.Label(v.Call), Took: milliseconds(v.Result.Duration), Unended: v.Result.Status == capture.Unfinished, Background: !v.Awaited(),
		Verdict: newPageVerdict(v.Verdict), Facts: slices.Concat(v.setting(), v.result()),
		Args: joined(" ", when(file != "", shell.Join(file)), "--id", shell.Join(v.ID)),
	}
	c.Tone = c.Verdict.Tone
	for _, f := range v.Found {
		found := pageFinding{Rule: f.Rule, Severity: f.Severity.String(), Message: message(f), Evidence: each(f.Evidence, evidenceLine)}
		if f.Damage != nil {
			found.Damage = &pageDamage{Rows: f.Damage.Rows(), Consequence: f.Damage.Consequence()}
		}
		found.Cure.add("at", place(finding.Finding{File: f.File, Line: f.Line, Column: f.Column}))
		found.Cure = append(found.Cure, cure(f)...)
		if c.Findings = append(c.Findings, found); f.Serious() {
			c.Tone = min(c.Tone, toneWarned)
		}
	}
	if d, drawn := v.damage(); drawn {
		c.Damage = &pageDamage{Sentence: damageSentence(d), Rows: d.Rows(), Consequence: d.Consequence()}
		if d.Kind != codepage.Intact {
			c.Damage.Facts.add("sent", d.Sent)
			c.Damage.Facts.add("seen", d.Seen)
			c.Damage.Facts.add("fix", d.Runtime.Fix(d.Direction))
		}
	}
	for _, name := range v.streams() {
		shown := decode(v.Call, name)
		c.Streams = append(c.Streams, pageStream{Name: string(name), About: v.about(name, shown), Text: shown.text})
	}
	return c
}
