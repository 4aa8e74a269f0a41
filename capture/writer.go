package capture

import (
	"bytes"
	"encoding/base64"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rs/zerolog"
)

// FormatVersion is the version of the log format that a [Writer] writes, and the
// newest that a [Reader] reads.
const FormatVersion = 1

const (
	chunkSize = 16 << 10  // bytes of a stream on one line
	bulkLines = 160 << 10 // room for the lines of a long stream between flushes
)

// A Writer writes calls in the log format. It collects whole lines and hands
// them over in a single Write at each Flush.
//
// WriteCall writes a call that has ended. The other methods record one while it
// runs: Start first, End last but for Chunk and Release on a held stream.
type Writer struct {
	out     io.Writer
	lines   bytes.Buffer
	log     zerolog.Logger
	scratch []byte
}

// NewWriter returns a Writer that writes to out.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out}
	w.log = zerolog.New(&w.lines)
	return w
}

// Buffered returns the number of bytes that the next Flush will write.
func (w *Writer) Buffered() int { return w.lines.Len() }

// Flush writes the lines collected so far. If it fails they are lost.
func (w *Writer) Flush() error {
	if w.lines.Len() == 0 {
		return nil
	}
	_, err := w.out.Write(w.lines.Bytes())
	if err != nil {
		w.lines = bytes.Buffer{} // a write that timed out may still be reading the old one
	}
	w.lines.Reset()
	return err
}

// WriteCall writes all that c holds, and flushes.
func (w *Writer) WriteCall(c *Call) error {
	if !c.StartLost {
		w.Start(c)
	}
	w.Define(c)
	for _, name := range streamNames {
		w.Chunk(c, name, 0, c.Stream(name).Data)
	}
	w.End(c)
	for _, name := range streamNames[1:] {
		if c.Stream(name).Held {
			w.Release(c, name)
		}
	}
	return w.Flush()
}

func (w *Writer) line(c *Call, kind lineType) *zerolog.Event {
	return w.log.Log().Int("v", FormatVersion).Str("id", c.ID).Str("type", string(kind))
}

// Start writes what is known of c before its hook runs.
func (w *Writer) Start(c *Call) {
	e := w.line(c, startLine).Str("time", c.Time.UTC().Format(time.RFC3339Nano))
	w.text(e, "host", c.Host)
	w.text(e, "command", c.Command.Text)
	args := zerolog.Arr()
	for _, arg := range c.Command.Args {
		args.RawJSON(w.encodeText(arg))
	}
	e.Array("args", args)
	x := &c.Context
	w.text(e, "cwd", x.Dir)
	w.text(e, "project", x.Project)
	w.text(e, "os", x.OS)
	w.text(e, "host_version", x.HostVersion)
	w.text(e, "hookcap_version", x.HookcapVersion)
	number(e, "pid", int64(x.PID))
	number(e, "code_page", int64(x.CodePage))
	number(e, "console_code_page", int64(x.ConsoleCodePage))
	w.text(e, "stdin_kind", string(c.Stdin.Kind))
	w.text(e, "stdout_kind", string(c.Stdout.Kind))
	w.text(e, "stderr_kind", string(c.Stderr.Kind))
	flag(e, "redacted", c.Redacted)
	if len(x.Env) > 0 {
		env := zerolog.Dict()
		for _, name := range slices.Sorted(maps.Keys(x.Env)) {
			env.RawJSON(name, w.encodeText(x.Env[name]))
		}
		e.Dict("env", env)
	}
	w.text(e, "env_names", strings.Join(x.EnvNames, envNameSeparator))
	e.Send()
}

// Define writes c.Hook, if there is one.
func (w *Writer) Define(c *Call) {
	if c.Hook == nil {
		return
	}
	e := w.line(c, hookLine)
	w.text(e, "file", c.Hook.File)
	number(e, "line", int64(c.Hook.Line))
	w.text(e, "scope", c.Hook.Scope)
	w.text(e, "event", c.Hook.Event)
	w.text(e, "matcher", c.Hook.Matcher)
	number(e, "timeout_us", c.Hook.Timeout.Microseconds())
	w.text(e, "shell", c.Hook.Shell)
	w.text(e, "on_failure", c.Hook.OnFailure)
	flag(e, "async", c.Hook.Async)
	e.Send()
}

// Chunk writes the bytes found at an offset of one of c's streams.
func (w *Writer) Chunk(c *Call, stream StreamName, offset int64, data []byte) {
	if len(data) >= chunkSize && w.lines.Cap() < bulkLines {
		w.lines.Grow(bulkLines) // growing by steps would touch twice the memory
	}
	for len(data) > 0 {
		n := min(len(data), chunkSize)
		for back := 0; back < utf8.UTFMax-1 && n < len(data) && !utf8.RuneStart(data[n]); back++ {
			n-- // keep a character on one line
		}
		e := w.line(c, dataLine).Str("stream", string(stream)).Int64("offset", offset)
		var isText bool
		if w.scratch, isText = appendQuoted(w.scratch[:0], data[:n]); isText {
			e.RawJSON("text", w.scratch)
		} else {
			w.scratch = appendBase64(w.scratch[:0], data[:n])
			e.RawJSON("base64", w.scratch)
		}
		e.Send()
		data, offset = data[n:], offset+int64(n)
	}
}

// Update writes what c.Result says so far, for a call that may never get to End.
func (w *Writer) Update(c *Call) { w.progress(c, updateLine).Send() }

// End writes c.Result and the streams' sizes.
func (w *Writer) End(c *Call) {
	e := w.progress(c, endLine).Str("status", string(c.Result.Status))
	if c.Result.Status == Exited {
		e.Int("exit_code", c.Result.ExitCode)
	}
	w.text(e, "signal", c.Result.Signal)
	w.text(e, "error", c.Result.Error)
	number(e, "stdin_unread", c.Result.StdinUnread)
	flag(e, "stdin_held", c.Stdin.Held)
	flag(e, "stdout_held", c.Stdout.Held)
	flag(e, "stderr_held", c.Stderr.Held)
	e.Send()
}

// Release writes that no more will be recorded of an output that End called held,
// with its final Size and Held.
func (w *Writer) Release(c *Call, stream StreamName) {
	e := w.line(c, releaseLine).Str("stream", string(stream)).Int64("size", c.Stream(stream).Size)
	flag(e, "held", c.Stream(stream).Held)
	e.Send()
}

func (w *Writer) progress(c *Call, kind lineType) *zerolog.Event {
	e := w.line(c, kind).Int64("duration_us", c.Result.Duration.Microseconds())
	number(e, "stdin_size", c.Stdin.Size)
	number(e, "stdout_size", c.Stdout.Size)
	number(e, "stderr_size", c.Stderr.Size)
	if c.Result.StdinClosed {
		e.Int64("stdin_closed_us", c.Result.StdinClosedAfter.Microseconds())
	}
	w.text(e, "interrupted", c.Result.Interrupted)
	return e
}

// text, number and flag leave out a zero value.

func (w *Writer) text(e *zerolog.Event, key, value string) {
	if value != "" {
		e.RawJSON(key, w.encodeText(value))
	}
}

func number(e *zerolog.Event, key string, value int64) {
	if value != 0 {
		e.Int64(key, value)
	}
}

func flag(e *zerolog.Event, key string, value bool) {
	if value {
		e.Bool(key, true)
	}
}

// encodeText keeps a path or command that is not UTF-8 exact. The result is
// valid until the next call.
func (w *Writer) encodeText(value string) []byte {
	var isText bool
	if w.scratch, isText = appendQuoted(w.scratch[:0], []byte(value)); !isText {
		w.scratch = append(appendBase64(append(w.scratch[:0], `{"base64":`...), []byte(value)), '}')
	}
	return w.scratch
}

func appendBase64(dst, data []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), data), '"')
}
