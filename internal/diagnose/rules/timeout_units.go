package rules

import (
	"fmt"
	"math"
	"time"

	"hookcap/internal/finding"
)

// timeoutUnits finds a timeout that was written in milliseconds.
func timeoutUnits(h *hook) []finding.Finding {
	// Long limits that are meant, such as 1800 or 3600, are not round in thousands.
	limit := h.entry.Timeout
	if limit < 1000*time.Second || limit%(500*time.Second) != 0 {
		return nil
	}
	seconds := fmt.Sprintf("%.0f", math.Ceil(limit.Seconds()/1000))
	f := warning("a stuck hook holds the agent up for "+limit.String(), `"timeout" is in seconds, not milliseconds`, `"timeout": `+seconds)
	if h.entry.Async {
		f.Severity, f.Consequence = finding.Note, "a stuck hook lives on for "+limit.String()
	}
	f.Detail, f.Edit = seconds, h.entry.Set("timeout", seconds)
	return one(h.at("timeout", f))
}
