package rules

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// timeoutUnits finds a timeout that was written in milliseconds where the unit is the second, or the other way round.
func timeoutUnits(h *hook) *report {
	limit, field := h.entry.Timeout, "timeout"
	for _, m := range h.entry.Node.Members() {
		if strings.HasPrefix(m.Key, field) {
			field = m.Key
		}
	}
	var f *report
	var meant string
	switch {
	case h.facts.TimeoutUnit == time.Millisecond && limit > 0 && limit <= 300*time.Millisecond:
		meant = strconv.FormatInt(limit.Milliseconds()*1000, 10)
		f = failure("the hook is stopped after "+limit.String()+", and its answer is dropped", fmt.Sprintf("%q is in milliseconds, not seconds", field), "")
	case h.facts.TimeoutUnit != 0 || limit < 1000*time.Second || limit%(500*time.Second) != 0:
		return nil // long limits that are meant, such as 1800 or 3600, are not round in thousands
	default:
		meant = fmt.Sprintf("%.0f", math.Ceil(limit.Seconds()/1000))
		f = warning("a stuck hook holds the agent up for "+limit.String(), fmt.Sprintf("%q is in seconds, not milliseconds", field), "")
		if h.entry.Async {
			f.asNote().costs("a stuck hook lives on for " + limit.String())
		}
	}
	f.Fix, f.Detail, f.Edit = fmt.Sprintf("%q: %s", field, meant), meant, h.entry.Set(field, meant)
	return h.at(field, f)
}
