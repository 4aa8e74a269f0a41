package rules

import (
	"slices"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
)

// garbledText finds context or a reason that reaches the model with the marks of a slip in the hook.
func garbledText(r *run) *report {
	const (
		placeholder lazy.Pattern = `\[object (?:Object|Promise)\]|<coroutine object|<function \w+ at 0x`
		unexpanded  lazy.Pattern = `(?m)^[^\x60\n]{0,40}: (\$\([a-z]+ [^)\n]*\)|\$\(\w+\)|\$\{?[A-Za-z_]{3,}\}?)$`
	)
	text := r.verdict.ToModel
	var why, fix, part string
	switch {
	case placeholder.In(text):
		why, fix, part = "an object or a promise was turned into text", "await it, and pick the field that holds the text", placeholder.Line(text)
	case r.verdict.Objects(): // a reason often quotes a checker, or the call
		return nil
	case strings.Count(text, "\x1b[") > 1:
		why, fix, part = "it has ANSI escape codes, which are for a terminal", "switch colour off in the programs that the hook runs, as with NO_COLOR=1", terminalEscape.Line(text)
	case strings.Count(text, `\n`) > 1 && !strings.ContainsAny(text, "\n{`"):
		why, fix, part = `it has a literal \n for each line break, as it was escaped twice`, `use real line breaks, as from printf or $'\n', and let the JSON library escape them`, text
	case unexpanded.In(text) && r.inOwnText(unexpanded.Group(text)):
		why, fix, part = unexpanded.Group(text)+" is not expanded inside single quotes or a quoted here-document", "build the text in a variable, and pass it with jq --arg", unexpanded.Line(text)
	default:
		return nil
	}
	return warning("the model got garbled text", why, fix, quote("it read", part))
}

func (r *run) inOwnText(text string) bool {
	return slices.ContainsFunc(r.sources(), func(src *script.Source) bool { return src.Language == script.Shell && strings.Contains(src.Text, text) })
}
