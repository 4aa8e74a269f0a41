package trace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hookcap/internal/diagnose/script"
)

// A Run is what is needed to read the records of a run.
type Run struct {
	Setting script.Setting
	Command script.Command
	Payload []byte
	// Own reports whether a script is a part of the hook, and not of a tool that it uses.
	Own func(path string) bool
}

// maxEvents bounds a trace. Past it, a hook is in a loop that shows nothing new.
const maxEvents = 200_000

// Read returns the trace in the tracers' records. It passes over any that is damaged.
func (r Run) Read(records []byte) *Trace {
	p := reader{Run: r, shells: map[string]*shellState{}}
	var start float64
	for record := range strings.SplitSeq(string(records), "\x1e") {
		f := strings.SplitN(strings.TrimSuffix(record, "\n"), "\x1f", 8)
		if len(f) < 8 {
			continue
		}
		if len(p.Events) >= maxEvents {
			p.Gaps = append(p.Gaps, fmt.Sprintf("all that came after the first %d steps", maxEvents))
			break
		}
		e := Event{Kind: Kind(f[0]), Process: f[1], File: f[2], Name: f[5], Text: f[7]}
		e.Line, _ = strconv.Atoi(f[3])
		e.Status, _ = strconv.Atoi(f[6])
		if seconds, err := strconv.ParseFloat(strings.Replace(f[4], ",", ".", 1), 64); err == nil {
			start = cmp.Or(start, seconds)
			e.Time = time.Duration((seconds - start) * float64(time.Second))
		}
		p.take(e)
	}
	return &p.Trace
}

type reader struct {
	Run
	Trace
	shells map[string]*shellState // by process
}

// The kinds of record that become other events.
const (
	xtrace  Kind = "sh"      // a line of set -x
	standIn Kind = "standin" // a Program, from the script that stood in front of it
	gap     Kind = "gap"
)

func (p *reader) take(e Event) {
	if e.File != "" {
		if e.File = p.absolute(e.File); !p.Own(e.File) {
			return
		}
		e.Code = p.source(e).Line(e.Line)
	}
	switch e.Kind {
	case xtrace:
		p.shellStep(e)
	case standIn:
		p.program(e)
	case gap:
		if !slices.Contains(p.Gaps, e.Text) {
			p.Gaps = append(p.Gaps, e.Text)
		}
	case Read, Write, Append:
		e.Name = p.absolute(e.Name)
		fallthrough
	default:
		p.Events = append(p.Events, e)
	}
}

func (p *reader) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.Setting.Dir, path)
}

func (p *reader) source(e Event) *script.Source {
	if e.File == "" {
		return &script.Source{Language: script.Shell, Text: p.Command.Text}
	}
	if e.Kind == xtrace {
		return p.Setting.Disk.Script(e.File, script.Shell)
	}
	return p.Setting.Disk.Script(e.File, "")
}

// add records an event at the line of another.
func (p *reader) add(at Event, kind Kind, name, text string) {
	at.Kind, at.Name, at.Text = kind, name, text
	p.Events = append(p.Events, at)
}

// program places the end of a program at the step that started it. One that no step of the hook names was started by another program.
func (p *reader) program(e Event) {
	for _, step := range slices.Backward(p.Events[max(0, len(p.Events)-500):]) {
		if step.Kind == Step && slices.Contains(step.Args[:min(len(step.Args), 5)], e.Name) {
			step.Status = e.Status
			p.add(step, Program, e.Name, e.Text)
			return
		}
	}
}
