package rules

import (
	"strings"

	"hookcap/internal/phrase"
)

// scriptUnread says which parts of a hook no rule has looked at.
func scriptUnread(h *hook) *report {
	unread := h.program().Unread
	if len(unread) == 0 || h.explained {
		return nil
	}
	return note("a part of the hook was not examined", "hookcap did not read "+phrase.Clip(strings.Join(unread, ", "))+": a package, a very long script, or a path that is known only at run time",
		"none needed; hookcap why follows a hook as it runs")
}
