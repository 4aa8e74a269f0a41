package diagnose

import (
	"cmp"
	"strings"

	"hookcap/internal/verdict"
)

// accidentalBlock finds an exit 2 that is a program's own way to report an error.
type accidentalBlock struct{}

const (
	// A guard may start its refusal with a tool's name, so the tool's wording must follow.
	toolName  pattern = `^(?:\S*/)?(?:[ef]?grep|jq|[gm]?awk|sed|ls|diff|cmp|sort|tar): `
	toolError pattern = `: (?:No such file or directory|(?:Is|Not) a directory|Permission denied|そのようなファイルやディレクトリはありません|許可がありません|没有那个文件或目录)\)?$|` +
		`^\S+ (?:(?:invalid|unrecognized|illegal|Unknown) option|option requires an argument|missing operand|Unmatched [\[(\\]|Trailing backslash|` +
		`Invalid (?:regular expression|range end|back reference|preceding|character class)|error: Could not open|error \(at |parse error: |cannot open |` +
		`(?:cmd\. )?line:? ?\d+: )`
	helpHint       pattern = `^(?:Try|Use) \S+ .*(?:-h|--help)|^(?:or see the jq|usage: )`
	goCrash        pattern = `^(?:panic|fatal error): (?s:.*)\ngoroutine \d+ `
	usageError     pattern = `^(?i:usage): (?s:.*)\n(?:\S+: error|Error): |^flag provided but not defined|^[Uu]nknown option:? -.*\nusage: `
	usageComplaint pattern = `^(?:\S+: error|Error): `
	shellError     pattern = `^(?:cd: can't cd|cannot (?:create|open)|\.: (?:cannot|Can't) open|\S+: parameter not set|\[: |test: |exit: Illegal number)`
	perlAborted    pattern = `^(?:BEGIN failed--compilation aborted at (.+) line \d+|Execution of (.+) aborted due to compilation errors)\.$`
)

// accident returns the line of stderr which shows that an exit 2 was not meant, or "".
func (r *run) accident() string {
	lines := r.lines()
	if !r.exited(2) || len(lines) == 0 {
		return ""
	}
	if _, line := r.missingInnerScript(); line != "" {
		return line
	}
	if _, line, found := r.missingScript(); found {
		return line
	}
	first, last := lines[0], lines[len(lines)-1]
	if len(lines) > 1 && last.speaker != "" && strings.HasPrefix(last.text, "`") { // bash quotes the line that it could not parse
		last = lines[len(lines)-2]
	}
	switch script := perlAborted.group(last.line); {
	case r.own(last) && (shellSyntaxError.in(last.text) || shellError.in(last.text)):
		return last.line
	case script == "-e" || script != "" && r.runsScript(script):
		return first.line
	case r.event.Gate == verdict.GateFeedback || r.event.Gate == verdict.GateStop:
		return "" // it is often a checker's own output, passed on as it is
	case toolName.in(first.line) && toolError.in(first.line) && (toolName.in(last.line) || helpHint.in(last.line)), goCrash.in(r.stderr):
		return first.line
	case usageError.in(r.stderr):
		return cmp.Or(usageComplaint.line(r.stderr), first.line)
	}
	return ""
}

func (accidentalBlock) checkCall(r *run) []Finding {
	line := r.accident()
	if line == "" || r.verdict.Effect != verdict.Block {
		return nil
	}
	return one(r.fault("a program in the hook failed, and its status for that is 2", "correct the error; keep exit 2 for the hook's own refusals", said(line)))
}
