package diagnose

import (
	"fmt"

	"hookcap/internal/host"
	"hookcap/internal/settings"
)

// ineffectiveField finds a field of an entry that has no effect where it stands.
type ineffectiveField struct{}

func (ineffectiveField) checkHook(h *hook) []Finding {
	var found []Finding
	report := func(severity Severity, field, message, fix string) {
		found = append(found, h.at(field, Finding{Severity: severity, Message: message, Fix: fix, detail: message}))
	}
	entry := h.entry
	if h.host.Dialect == host.Strict {
		ignored := func(field, effect, fix string) {
			if entry.Has(field) {
				report(Warning, field, fmt.Sprintf("%s: %s ignores %q", effect, h.host.Title, field), fix)
			}
		}
		ignored("args", "the program gets no arguments", `put them in "command"`)
		ignored("onFailure", "a failure of this hook does not block", `end the command with: || { echo "the hook failed" >&2; exit 2; }`)
		ignored("if", "the hook runs for every matched call", "test the payload in the hook")
		return found
	}
	switch {
	case entry.OnFailure != "block":
	case entry.Async:
		report(Warning, "onFailure", `a failure of this hook does not block: "onFailure" has no effect on an async hook`, `delete "async" or "onFailure"`)
	case !h.event.OnFailure && !h.event.FailureBlocks:
		report(Warning, "onFailure", `a failure of this hook does not block: "onFailure" has no effect on `+entry.Event, `delete "onFailure"`)
	}
	if entry.If != "" && !h.event.AboutTool() {
		report(Warning, "if", `this hook never runs: "if" holds only on tool events, not on `+entry.Event, `delete "if"`)
	}
	if entry.Once && entry.File.Scope != settings.Skill {
		report(Note, "once", `the hook runs every time: "once" has an effect only in a skill`, `delete "once"`)
	}
	return found
}
