package rules

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"hookcap/internal/agent"
)

// contextCut finds context that is too long for the agent to pass on.
func contextCut(r *run) *report {
	v := r.verdict
	if v.Limit == 0 {
		return nil
	}
	length := utf8.RuneCountInString
	f := warning(fmt.Sprintf("the model got only a preview of the hook's context, about %d of its %d characters", length(v.ToModel), length(v.Context)),
		fmt.Sprintf("%s cuts context that is longer than %d characters, or saves it to a file and passes on the file's name", r.facts.Title, v.Limit),
		"print less")
	if _, inTurn := r.host.(agent.Sequencer); !inTurn {
		f.Fix += ", or split the text among several hooks, as each has its own limit"
	}
	if field := r.facts.ContextLimitField; field != "" {
		if r.file != "" && strings.Contains(r.disk.Script(r.file, "").Text, field) {
			f.asNote().remark("this holds unless the " + field + " in the settings is this hook's, and is high enough")
		}
		f.Fix += fmt.Sprintf("; or raise the entry's %q", field)
	}
	return f
}
