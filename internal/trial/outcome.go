package trial

import (
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/diagnose"
	"hookcap/internal/lazy"
	"hookcap/replay"
)

// An Outcome is how one run of a hook went, here or when it was recorded.
type Outcome struct {
	*diagnose.Analysis
	// Broken reports that the hook malfunctioned, whether or not the agent could tell.
	Broken bool
	// Error is the last error that stderr names, if any.
	Error Error

	// Job is what ran, with its conditions applied. It is not set for a recorded call.
	Job Job
	// Page is the code page that was emulated, if any, and Emulation says how far that reached.
	Page      codepage.Page
	Emulation emulate.Report
}

// Read returns the outcome of a call that has been analyzed.
func Read(a *diagnose.Analysis) *Outcome {
	o := &Outcome{Analysis: a, Broken: a.Verdict.Failed() || a.Accident()}
	if !replay.Stopped(a.Call) { // what it had written by then depends on the moment
		o.Error = lastError(a.Stderr.Data)
	}
	return o
}

// Faithful reports whether the hook ran under the conditions that were asked for.
func (o *Outcome) Faithful() bool { return o.Page.IsZero() || o.Emulation.Conclusive() }

// OtherLanguage reports whether the emulation missed the hook only because that is not in a language which has code pages.
func (o *Outcome) OtherLanguage() bool {
	return o.Emulation.Status == emulate.NotLoaded && o.Emulation.Runtime == codepage.Python && !strings.Contains(o.Job.Target.Command.String(), "py")
}

// Objects reports whether the hook held the agent up.
func (o *Outcome) Objects() bool { return o.Verdict.Objects() }

func (o *Outcome) ignoredInput() bool { return o.Result.StdinUnread == o.Stdin.Size }

// Plain returns c without what this run's emulation and rebased paths add to any hook's output.
func (o *Outcome) Plain(c *capture.Call) *capture.Call {
	return edited(c, func(output []byte) []byte {
		if !o.Page.IsZero() {
			output = emulate.Normalize(output)
		}
		return o.Job.Moves.Back().Text(output)
	})
}

// edited returns a copy of c in which the outputs that are whole have been changed.
func edited(c *capture.Call, change func([]byte) []byte) *capture.Call {
	plain := *c
	for _, s := range []*capture.Stream{&plain.Stdout, &plain.Stderr} {
		if s.Whole() {
			s.Data = change(s.Data)
			s.Size = int64(len(s.Data))
		}
	}
	return &plain
}

// missing reports that the hook's program, or one that it ends with, was not found.
func (o *Outcome) missing() bool {
	return o.Result.Status == capture.NotStarted || o.Result.ExitCode == 127
}

// An Error is an exception, or a complaint of a shell or of jq.
type Error struct {
	Kind   ErrorKind
	Type   string // such as "JSONDecodeError" or "not found"
	Detail string // its message, without numbers
}

// An ErrorKind says what an error is about, where that matters to a trial.
type ErrorKind int

// The kinds of error.
const (
	OtherError ErrorKind = iota
	BadJSON
	BadEncoding
	MissingKey
)

const (
	// An exception's name and message, or the fixed wording of a shell or jq.
	errorLine lazy.Pattern = `(?m)^(?:\w+\.)*(\w*(?:Error|Exception))(:.*| \[ERR_.*|\r?)$|` +
		`(?i:(not found|no such file|permission denied|syntax error|parse error|argument list too long))`
	numbers lazy.Pattern = `\b0x[0-9a-f]+|\\(?:x|u|U)[0-9a-f]+|[0-9]+(?:-[0-9]+)?`
)

func lastError(stderr []byte) (e Error) {
	const tail = 16 << 10 // the error comes last
	found := errorLine.Regexp().FindAllStringSubmatch(string(stderr[max(0, len(stderr)-tail):]), -1)
	if found == nil {
		return e
	}
	last := found[len(found)-1]
	e.Type = last[1] + strings.ToLower(last[3])
	e.Detail = strings.TrimSpace(numbers.Regexp().ReplaceAllString(strings.TrimPrefix(last[2], ":"), ""))
	switch e.Type {
	case "JSONDecodeError":
		e.Kind = BadJSON
	case "UnicodeError", "UnicodeDecodeError", "UnicodeEncodeError", "UnicodeTranslateError":
		e.Kind = BadEncoding
	case "KeyError":
		e.Kind = MissingKey
	}
	return e
}
