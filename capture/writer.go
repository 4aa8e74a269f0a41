package capture

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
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
	bulkLines = 256 << 10 // room for the lines of a long stream between flushes
)

// A Writer writes calls in the log format. It collects whole lines and hands
// them over in a single Write at each Flush.
//
// WriteCall writes a call that has ended. The other methods record one while it
// runs: Start first, End last but for Chunk and Release on a held stream.
type Writer struct {
	out     io.Writer
	lines   sink
	log     zerolog.Logger
	scratch []byte
	written map[identity]bool // the latest calls that WriteCall was given
}

// An identity is what a Reader tells calls apart by.
type identity struct {
	id   string
	time int64
}

// A sink collects lines from zerolog, and notes the first that a Reader could not read.
type sink struct {
	bytes.Buffer
	err error
}

func (s *sink) Write(line []byte) (int, error) {
	// A level may stand before the version.
	switch at := bytes.Index(line, []byte(`"v":`)); {
	case line[0] != '{' || at < 0:
		s.fail(errors.New("zerolog does not write JSON in this program; build it without the tag binary_log"))
	case len(line) > maxLine:
		s.fail(fmt.Errorf("a call's command and context take more than the limit of %d MiB", maxLine>>20))
	default:
		s.WriteByte('{')
		s.Buffer.Write(line[at:])
	}
	return len(line), nil // zerolog would print an error
}

func (s *sink) fail(err error) { s.err = cmp.Or(s.err, err) }

// NewWriter returns a Writer that writes to out.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out}
	w.log = zerolog.New(&w.lines)
	return w
}

// Buffered returns the number of bytes that the next Flush will write.
func (w *Writer) Buffered() int { return w.lines.Len() }

// Flush writes the lines collected so far. If it fails they are lost. It also fails,
// and writes nothing, if one of them could not be read back, as for a call with no ID.
func (w *Writer) Flush() error {
	err := w.lines.err
	if err == nil && w.lines.Len() > 0 {
		_, err = w.out.Write(w.lines.Bytes())
	}
	if err != nil {
		w.lines = sink{} // a write that timed out may still be reading the old one
	}
	w.lines.Reset()
	return err
}

// WriteCall writes all that c holds, and flushes. It refuses a call with the ID and the
// Time of one that it has just written, which a Reader would take for a repeat.
func (w *Writer) WriteCall(c *Call) error { return w.WritePart(c, Part{}) }

// WritePart is like WriteCall, for a call that has a place in an export.
func (w *Writer) WritePart(c *Call, part Part) error {
	this := identity{c.ID, c.Time.UnixNano()}
	if w.written[this] {
		return fmt.Errorf("call %q is written already; give this one another ID or Time", c.ID)
	}
	if !c.StartLost {
		w.start(c, part)
	}
	w.Define(c)
	w.Observe(c)
	for _, name := range streamNames {
		w.Chunk(c, name, 0, c.Stream(name).Data)
	}
	if !c.EndLost {
		w.End(c)
	}
	for _, name := range streamNames[1:] {
		if c.Stream(name).Held {
			w.Release(c, name)
		}
	}
	if w.written == nil || len(w.written) == 2*rememberedCalls {
		w.written = map[identity]bool{}
	}
	err := w.Flush()
	w.written[this] = err == nil
	return err
}

func (w *Writer) line(c *Call, kind lineType) *zerolog.Event {
	if c.ID == "" {
		w.lines.fail(errors.New("the call has no ID"))
	}
	e := w.log.Log()
	if e == nil { // the program has turned its own logging off, which is not meant for this
		e = w.log.WithLevel(math.MaxInt8)
	}
	return e.Int("v", FormatVersion).Str("id", c.ID).Str("type", string(kind))
}

// Start writes what is known of c before its hook runs.
func (w *Writer) Start(c *Call) { w.start(c, Part{}) }

func (w *Writer) start(c *Call, part Part) {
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
	flag(e, "altered", c.Altered)
	if part.Number > 0 {
		e.Int("part", part.Number)
		flag(e, "more", part.More)
		number(e, "non_ascii", int64(nonASCII(c)))
	}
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
	w.text(e, "unknown_fields", c.Hook.UnknownFields)
	e.Send()
}

// Observe writes c.World, if there is one.
func (w *Writer) Observe(c *Call) {
	if c.World == nil {
		return
	}
	e := w.line(c, worldLine)
	w.text(e, "home", c.World.Home)
	w.text(e, "commit", c.World.Commit)
	file := func(f File) *zerolog.Event {
		dict := zerolog.Dict()
		w.text(dict, "path", f.Path)
		w.text(dict, "sum", f.Sum)
		return dict
	}
	if len(c.World.Scripts) > 0 {
		scripts := zerolog.Arr()
		for _, script := range c.World.Scripts {
			scripts.Dict(file(script))
		}
		e.Array("scripts", scripts)
	}
	if c.World.Interpreter != (File{}) {
		e.Dict("interpreter", file(c.World.Interpreter))
	}
	if c.World.TranscriptSize >= 0 {
		e.Int64("transcript_size", c.World.TranscriptSize)
	}
	flag(e, "no_transcript", c.World.NoTranscript)
	w.text(e, "env_sums", c.World.EnvSums)
	e.Send()
}

// nonASCII counts the bytes of a call's streams that a change of encoding would touch.
func nonASCII(c *Call) (count int) {
	for _, name := range streamNames {
		for _, b := range c.Stream(name).Data {
			count += int(b >> 7)
		}
	}
	return count
}

// Chunk writes the bytes found at an offset of one of c's streams.
func (w *Writer) Chunk(c *Call, stream StreamName, offset int64, data []byte) {
	if len(data) >= chunkSize && w.lines.Cap() < bulkLines {
		// Growing by steps, or with Grow, which clears, would touch more pages than the lines need.
		w.lines.Buffer = *bytes.NewBuffer(append(make([]byte, 0, bulkLines), w.lines.Bytes()...))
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
