package diagnose

import (
	"fmt"
	"math"
	"time"
)

// timeoutUnits finds a timeout that was written in milliseconds.
type timeoutUnits struct{}

func (timeoutUnits) checkHook(h *hook) []Finding {
	// Long limits that are meant, such as 1800 or 3600, are not round in thousands.
	limit := h.entry.Timeout
	if limit < 1000*time.Second || limit%(500*time.Second) != 0 {
		return nil
	}
	f := Finding{
		Severity: Warning, detail: limit.String(),
		Message: fmt.Sprintf(`a stuck hook holds the agent up for %s: "timeout" is in seconds, not milliseconds`, limit),
		Fix:     fmt.Sprintf(`"timeout": %.0f`, math.Ceil(limit.Seconds()/1000)),
	}
	if h.entry.Async {
		f.Severity, f.Message = Note, fmt.Sprintf(`a stuck hook lives on for %s: "timeout" is in seconds, not milliseconds`, limit)
	}
	return one(h.at("timeout", f))
}
