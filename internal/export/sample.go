package export

import (
	"slices"

	"hookcap/internal/diagnose"
)

// A Sample collects the calls for a summary: all of them while they are few enough to
// go into it, and then only the most telling.
type Sample struct {
	Calls []*diagnose.Analysis
	Total int
	size  int
}

// The limits of a summary.
const (
	SummaryBytes = 60_000 // within the 65,536 characters of a GitHub issue
	SummaryCalls = 5
)

// Add offers the next call.
func (s *Sample) Add(c *diagnose.Analysis) {
	const leastCall = 200 // the bytes of a call's first and last lines
	s.Calls, s.Total = append(s.Calls, c), s.Total+1
	if s.size += leastCall + len(c.Stdin.Data) + len(c.Stdout.Data) + len(c.Stderr.Data); s.size > SummaryBytes {
		s.Calls = MostTelling(s.Calls, SummaryCalls)
	}
}

// MostTelling picks the latest calls, with failures first, and keeps their order.
func MostTelling(all []*diagnose.Analysis, most int) []*diagnose.Analysis {
	picked := map[*diagnose.Analysis]bool{}
	for _, failedOnly := range []bool{true, false} {
		for _, c := range slices.Backward(all) {
			if len(picked) < most && (!failedOnly || c.Verdict.Failed()) {
				picked[c] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c *diagnose.Analysis) bool { return !picked[c] })
}
