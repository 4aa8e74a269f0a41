package history

import (
	"fmt"
	"os"

	"hookcap/logs"
)

// Health says how a log stands.
type Health struct {
	Files    int
	Bytes    int64
	Drops    []logs.Drop
	Warnings []string
}

// HealthOf looks at a log without reading it.
func HealthOf(log string) Health {
	h := Health{Drops: logs.Drops(log)}
	parts, err := logs.Parts(log)
	if err != nil {
		h.Warnings = append(h.Warnings, fmt.Sprintf("the log cannot be read: %v", err))
	}
	for _, part := range parts {
		if info, err := os.Stat(part); err == nil {
			h.Files, h.Bytes = h.Files+1, h.Bytes+info.Size()
		}
	}
	if logs.Waiting(log) > 0 {
		h.Warnings = append(h.Warnings, "another process held the log's lock, so the latest captures wait beside the log; "+
			"they are listed as usual, but more than 256 MiB would be dropped. If this lasts, end any stopped hookcap process")
	}
	if logs.Queued(log, 0) {
		h.Warnings = append(h.Warnings, SlowDisk)
	}
	return h
}
