package trial

import (
	"strings"

	"hookcap/capture"
	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
	"hookcap/replay"
)

// A Signature is what two runs have in common when they go the same way, though
// their payloads, paths and positions differ. Compare signatures with ==.
type Signature struct {
	Stopped  bool // cut short from outside; nothing else is set
	Status   capture.Status
	ExitCode int
	Signal   string

	Effect                 verdict.Effect
	InputUpdated, TurnEnds bool
	Failed                 bool

	Error  string // the type of the error on stderr, such as "JSONDecodeError"
	Detail string // its message, without numbers
}

// Coarse leaves out what redaction may mask and what another machine words otherwise.
func (s Signature) Coarse() Signature {
	s.Detail = ""
	return s
}

// SignatureOf returns the signature of a run.
func SignatureOf(c *capture.Call) Signature {
	v := verdict.Of(c)
	if replay.Stopped(c) {
		return Signature{Stopped: true}
	}
	s := Signature{
		Status: c.Result.Status, ExitCode: c.Result.ExitCode, Signal: c.Result.Signal,
		Effect: v.Effect, InputUpdated: v.InputUpdated, TurnEnds: v.TurnEnds, Failed: v.Failed,
	}
	const tail = 16 << 10 // the error comes last
	stderr := string(c.Stderr.Data[max(0, len(c.Stderr.Data)-tail):])
	if found := errorLine().FindAllStringSubmatch(stderr, -1); found != nil {
		last := found[len(found)-1]
		s.Error = last[1] + strings.ToLower(last[3])
		s.Detail = strings.TrimSpace(numbers().ReplaceAllString(strings.TrimPrefix(last[2], ":"), ""))
	}
	return s
}

var (
	// An exception's name and message, or the fixed wording of a shell or jq.
	errorLine = lazy.Regexp(`(?m)^(?:\w+\.)*(\w*(?:Error|Exception))(:.*| \[ERR_.*|\r?)$|` +
		`(?i:(not found|no such file|permission denied|syntax error|parse error|argument list too long))`)
	numbers = lazy.Regexp(`\b0x[0-9a-f]+|\\(?:x|u|U)[0-9a-f]+|[0-9]+(?:-[0-9]+)?`)
)
