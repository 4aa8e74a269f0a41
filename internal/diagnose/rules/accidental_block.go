package rules

import (
	"cmp"
	"strings"

	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

const (
	// A guard may start its refusal with a tool's name, so the tool's wording must follow.
	toolName  lazy.Pattern = `^(?:\S*/)?(?:[ef]?grep|jq|[gm]?awk|sed|ls|diff|cmp|sort|tar): `
	toolError lazy.Pattern = `: (?:No such file or directory|(?:Is|Not) a directory|Permission denied|そのようなファイルやディレクトリはありません|許可がありません|没有那个文件或目录)\)?$|` +
		`^\S+ (?:(?:invalid|unrecognized|illegal|Unknown) option|option requires an argument|missing operand|Unmatched [\[(\\]|Trailing backslash|` +
		`Invalid (?:regular expression|range end|back reference|preceding|character class)|error: Could not open|error \(at |parse error: |cannot open |` +
		`(?:cmd\. )?line:? ?\d+: )`
	helpHint       lazy.Pattern = `^(?:Try|Use) \S+ .*(?:-h|--help)|^(?:or see the jq|usage: )`
	goCrash        lazy.Pattern = `^(?:panic|fatal error): (?s:.*)\ngoroutine \d+ `
	usageError     lazy.Pattern = `^(?i:usage): (?s:.*)\n(?:\S+: error|Error): |^flag provided but not defined|^[Uu]nknown option:? -.*\nusage: `
	usageComplaint lazy.Pattern = `^(?:\S+: error|Error): `
	shellError     lazy.Pattern = `^(?:cd: can't cd|cannot (?:create|open)|\.: (?:cannot|Can't) open|\S+: parameter not set|\[: |test: |exit: Illegal number)`
	perlAborted    lazy.Pattern = `^(?:BEGIN failed--compilation aborted at (.+) line \d+|Execution of (.+) aborted due to compilation errors)\.$`
)

// accident returns the line of stderr which shows that an exit 2 was not meant, or "".
func (r *run) accident() string {
	if !r.exited(2) || len(r.lines) == 0 {
		return ""
	}
	if _, line := r.missingInnerScript(); line != "" {
		return line
	}
	if _, line, found := r.missingScript(); found {
		return line
	}
	first, last := r.lines[0], r.lines[len(r.lines)-1]
	if len(r.lines) > 1 && last.speaker != "" && strings.HasPrefix(last.text, "`") { // bash quotes the line that it could not parse
		last = r.lines[len(r.lines)-2]
	}
	switch name := perlAborted.Group(last.line); {
	case r.own(last) && (shellSyntaxError.In(last.text) || shellError.In(last.text)):
		return last.line
	case name == "-e" || name != "" && r.runsScript(name):
		return first.line
	case r.event.Gate == verdict.GateFeedback || r.event.Gate == verdict.GateStop:
		return "" // it is often a checker's own output, passed on as it is
	case toolName.In(first.line) && toolError.In(first.line) && (toolName.In(last.line) || helpHint.In(last.line)), goCrash.In(r.stderr):
		return first.line
	case usageError.In(r.stderr):
		return cmp.Or(usageComplaint.Line(r.stderr), first.line)
	}
	return ""
}

// accidentalBlock finds an exit 2 that is a program's own way to report an error.
func accidentalBlock(r *run) *report {
	line := r.accident()
	if line == "" || r.verdict.Effect != verdict.Block {
		return nil
	}
	return r.fault("a program in the hook failed, and its status for that is 2", "correct the error; keep exit 2 for the hook's own refusals", said(line)).withWording(line)
}
