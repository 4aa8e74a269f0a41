package history

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"hookcap/capture"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/swap"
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

// A Kept log is one of those in hookcap's folder.
type Kept struct {
	home.Project // its Root is "" if neither a call nor a swap names it
	Health
	On   bool
	Gone bool // its project has been moved or deleted
}

// Logs returns the log of every project that has captures, or has capture on.
func Logs() (all []Kept, err error) {
	projects, err := home.All()
	for _, p := range projects {
		k := Kept{Project: p, Health: HealthOf(p.Log()), On: files.Exists(p.Marker())}
		if k.Root = cmp.Or(rootOf(p), swap.RootOf(p)); k.Files > 0 || k.On || files.Exists(p.Page()) {
			k.Gone = p.Holds(k.Root) && !files.Exists(k.Root)
			all = append(all, k)
		}
	}
	return all, err
}

// rootOf finds a project's folder from where its first call ran. The name of its State has only a hash of it.
func rootOf(p home.Project) string {
	in := logs.NewReader(p.Log())
	defer in.Close()
	call, err := capture.NewReader(io.LimitReader(in, headSize)).Next()
	if err != nil {
		return ""
	}
	started := cmp.Or(call.Context.Project, call.Context.Dir)
	for _, dir := range append(files.DownTo("", started), home.MainCheckout(started)) {
		if p.Holds(dir) {
			return dir
		}
	}
	return started
}

// Strays counts the logs whose projects have been moved or deleted.
func Strays() (n int) {
	all, _ := Logs() // it is only a hint
	for _, k := range all {
		if k.Gone && k.Files > 0 {
			n++
		}
	}
	return n
}
