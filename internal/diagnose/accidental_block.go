package diagnose

import (
	"strings"

	"hookcap/internal/host"
	"hookcap/internal/verdict"
)

// accidentalBlock finds an exit 2 that is a program's own way to report an error.
type accidentalBlock struct{}

const (
	toolError  pattern = `^(?:(?:e|f)?grep|jq|g?awk|sed|ls|diff|cmp|sort|tar): |^panic: |^fatal error: |^Unknown option`
	usageError pattern = `(?mi)^usage: (?s:.*)^\S+: error: |^Usage: (?s:.*)^Error: |^flag provided but not defined`
	shellError pattern = `^(?:cd: can't cd|cannot (?:create|open)|\.: cannot open|\S+: parameter not set|\[: |test: |exit: Illegal number)`
)

func (accidentalBlock) checkCall(r *run) []Finding {
	// Feedback after a tool is often a checker's own output, passed on as it is.
	if !r.exited(2) || r.verdict.Effect != verdict.Block || r.event.Gate == host.GateFeedback || r.event.Gate == host.GateStop || r.stderr == "" {
		return nil
	}
	lines := r.lines()
	last := lines[len(lines)-1]
	var line string
	switch {
	case toolError.in(lines[0].line) && (toolError.in(last.line) || strings.Contains(r.stderr, "\ngoroutine ")):
		line = lines[0].line
	case usageError.in(r.stderr) && strings.HasPrefix(strings.ToLower(r.stderr), "usage"), r.own(last) && shellError.in(last.text):
		line = last.line
	default:
		return nil
	}
	return one(r.fault("a program in the hook failed, and its status for that is 2", "correct the error; keep exit 2 for the hook's own refusals", said(line)))
}
