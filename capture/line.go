package capture

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

type lineType string

const (
	startLine   lineType = "start"
	hookLine    lineType = "hook"
	worldLine   lineType = "world"
	dataLine    lineType = "data"
	updateLine  lineType = "update"
	endLine     lineType = "end"
	releaseLine lineType = "release"
)

// envNameSeparator joins variable names: it is the one character that none holds.
const envNameSeparator = "="

// A line holds the fields of every type of line.
type line struct {
	Version int      `json:"v"`
	ID      string   `json:"id"`
	Type    lineType `json:"type"`

	Time            time.Time      `json:"time"`
	Host            string         `json:"host"`
	Command         text           `json:"command"`
	Args            []text         `json:"args"`
	Cwd             text           `json:"cwd"`
	Project         text           `json:"project"`
	OS              string         `json:"os"`
	HostVersion     text           `json:"host_version"`
	HookcapVersion  string         `json:"hookcap_version"`
	PID             int            `json:"pid"`
	CodePage        int            `json:"code_page"`
	ConsoleCodePage int            `json:"console_code_page"`
	StdinKind       StreamKind     `json:"stdin_kind"`
	StdoutKind      StreamKind     `json:"stdout_kind"`
	StderrKind      StreamKind     `json:"stderr_kind"`
	Redacted        bool           `json:"redacted"`
	Env             jsontext.Value `json:"env"`
	EnvNames        text           `json:"env_names"`
	Altered         bool           `json:"altered"`
	Part            int            `json:"part"`
	More            bool           `json:"more"`
	NonASCII        int            `json:"non_ascii"`

	Home           text   `json:"home"`
	Commit         text   `json:"commit"`
	Scripts        []file `json:"scripts"`
	Interpreter    file   `json:"interpreter"`
	TranscriptSize *int64 `json:"transcript_size"`
	NoTranscript   bool   `json:"no_transcript"`
	EnvSums        text   `json:"env_sums"`

	File          text   `json:"file"`
	Line          int    `json:"line"`
	Scope         string `json:"scope"`
	Event         text   `json:"event"`
	Matcher       text   `json:"matcher"`
	Timeout       int64  `json:"timeout_us"`
	Shell         text   `json:"shell"`
	OnFailure     text   `json:"on_failure"`
	Async         bool   `json:"async"`
	UnknownFields text   `json:"unknown_fields"`

	Stream StreamName `json:"stream"`
	Offset int64      `json:"offset"`
	Text   string     `json:"text"`
	Base64 []byte     `json:"base64"`
	Size   int64      `json:"size"`
	Held   bool       `json:"held"`

	Duration    int64  `json:"duration_us"`
	StdinSize   int64  `json:"stdin_size"`
	StdoutSize  int64  `json:"stdout_size"`
	StderrSize  int64  `json:"stderr_size"`
	StdinClosed *int64 `json:"stdin_closed_us"`
	Interrupted string `json:"interrupted"`
	Status      Status `json:"status"`
	ExitCode    int    `json:"exit_code"`
	Signal      string `json:"signal"`
	Error       text   `json:"error"`
	StdinUnread int64  `json:"stdin_unread"`
	StdinHeld   bool   `json:"stdin_held"`
	StdoutHeld  bool   `json:"stdout_held"`
	StderrHeld  bool   `json:"stderr_held"`

	data []byte      // of a data line; valid until the next line is decoded
	env  environment // of the latest start line
}

type file struct {
	Path text `json:"path"`
	Sum  text `json:"sum"`
}

// An environment is a start line's variables, kept because the next one's are usually the same.
type environment struct {
	raw    jsontext.Value
	values map[string]string
}

func (e *environment) decode(raw jsontext.Value) error {
	if bytes.Equal(raw, e.raw) {
		return nil
	}
	var texts map[string]text
	if len(raw) > 0 && json.Unmarshal(raw, &texts) != nil {
		return errors.New(`its field "env" has the wrong type`)
	}
	*e = environment{raw: raw.Clone()}
	if len(texts) > 0 {
		e.values = make(map[string]string, len(texts))
	}
	for name, value := range texts {
		e.values[name] = string(value)
	}
	return nil
}

// text is a JSON string or, where the value is not UTF-8, {"base64":"..."}.
type text string

func (t *text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		return json.UnmarshalDecode(dec, (*string)(t))
	}
	var wrapped struct {
		Base64 []byte `json:"base64"`
	}
	err := json.UnmarshalDecode(dec, &wrapped)
	*t = text(wrapped.Base64)
	return err
}

// Why a line cannot be read. A [LineError] wraps them.
var (
	ErrNewerFormat = errors.New("it was written by a newer hookcap")
	ErrNotCapture  = errors.New("it is not a line of a capture")
	// ErrQuoted wraps ErrNotCapture.
	ErrQuoted  = fmt.Errorf("%w, but one that was quoted, as in a mail or a chat", ErrNotCapture)
	ErrNotUTF8 = errors.New("it is not UTF-8, so the file was saved in another encoding")
)

// isQuoted recognises a line that has something such as "> " before it, or whose quotation marks were changed.
func isQuoted(raw []byte) bool {
	head := raw[:min(len(raw), 64)]
	return slices.ContainsFunc([]string{`{"v":1,`, `{\"v\":1,`, `{""v"":1,`, `{“v”:1,`, `{&quot;v&quot;:1,`}, func(start string) bool {
		return bytes.Contains(head, []byte(start))
	})
}

func (l *line) decode(raw []byte) error {
	err := l.unmarshal(raw)
	switch {
	case l.Version > FormatVersion && (l.ID != "" || err != nil):
		return fmt.Errorf("%w (format %d; this one reads up to %d)", ErrNewerFormat, l.Version, FormatVersion)
	case l.Version < 1 && isQuoted(raw):
		return ErrQuoted
	case l.Version < 1 || err == nil && (l.ID == "" || l.Type == ""):
		return ErrNotCapture
	case err != nil && !utf8.Valid(raw) && bytes.HasSuffix(raw, []byte("}")):
		return ErrNotUTF8
	case err != nil:
		return describeSyntax(err)
	case l.Type == startLine:
		return l.env.decode(l.Env)
	case l.Type == dataLine || l.Type == releaseLine:
		if !slices.Contains(streamNames[:], l.Stream) || l.Offset < 0 || l.Offset > 1<<62 {
			return errors.New("its stream or offset is not valid")
		}
	}
	return nil
}

func (l *line) unmarshal(raw []byte) (err error) {
	reset := func() { *l = line{data: l.data[:0], env: l.env, Env: l.Env[:0]} }
	reset()
	// Most of a log is the text that ends data lines. Unquoting it directly saves
	// two passes over it. If anything is amiss, the general way says what.
	const textKey, within = `,"text":`, 128
	if at := bytes.Index(raw[:min(len(raw), within)], []byte(textKey)); at > 0 && bytes.HasSuffix(raw, []byte(`"}`)) {
		var head [within]byte
		if l.data, err = jsontext.AppendUnquote(l.data, raw[at+len(textKey):len(raw)-1]); err == nil &&
			json.Unmarshal(append(append(head[:0], raw[:at]...), '}'), l) == nil && l.Text == "" && l.Base64 == nil {
			return nil
		}
		reset()
	}
	err = json.Unmarshal(raw, l)
	l.data = append(append(l.data, l.Text...), l.Base64...)
	return err
}

// describeSyntax keeps the line's own content, of any size, out of the message.
func describeSyntax(err error) error {
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("its JSON is damaged at byte %d (%.60s)", bad.ByteOffset, bad.Err.Error())
	}
	if bad, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("its field %.40q has the wrong type", bad.JSONPointer.LastToken())
	}
	return err
}

func (l *line) start(c *Call) {
	c.Time, c.Host, c.Redacted, c.StartLost = l.Time, l.Host, l.Redacted, false
	c.Command.Text, c.Part, c.Altered = string(l.Command), Part{l.Part, l.More}, c.Altered || l.Altered
	for _, arg := range l.Args {
		c.Command.Args = append(c.Command.Args, string(arg))
	}
	c.Stdin.Kind, c.Stdout.Kind, c.Stderr.Kind = l.StdinKind, l.StdoutKind, l.StderrKind
	c.Context = Context{
		Dir: string(l.Cwd), Project: string(l.Project), OS: l.OS, PID: l.PID,
		CodePage: l.CodePage, ConsoleCodePage: l.ConsoleCodePage,
		HostVersion: string(l.HostVersion), HookcapVersion: l.HookcapVersion, Env: maps.Clone(l.env.values),
	}
	if l.EnvNames != "" {
		c.Context.EnvNames = strings.Split(string(l.EnvNames), envNameSeparator)
	}
}

func (l *line) definition() *Definition {
	return &Definition{
		File: string(l.File), Line: l.Line, Scope: l.Scope, Event: string(l.Event), Matcher: string(l.Matcher),
		Timeout: microseconds(l.Timeout), Shell: string(l.Shell), OnFailure: string(l.OnFailure), Async: l.Async,
		UnknownFields: string(l.UnknownFields),
	}
}

func (l *line) world() *World {
	w := &World{
		Home: string(l.Home), Commit: string(l.Commit), TranscriptSize: -1, NoTranscript: l.NoTranscript, EnvSums: string(l.EnvSums),
		Interpreter: File{string(l.Interpreter.Path), string(l.Interpreter.Sum)},
	}
	for _, script := range l.Scripts {
		w.Scripts = append(w.Scripts, File{string(script.Path), string(script.Sum)})
	}
	if l.TranscriptSize != nil {
		w.TranscriptSize = *l.TranscriptSize
	}
	return w
}

func (l *line) update(c *Call) {
	c.Stdin.Size = max(c.Stdin.Size, l.StdinSize)
	c.Stdout.Size = max(c.Stdout.Size, l.StdoutSize)
	c.Stderr.Size = max(c.Stderr.Size, l.StderrSize)
	c.Result.Duration, c.Result.Interrupted = microseconds(l.Duration), l.Interrupted
	if l.StdinClosed != nil {
		c.Result.StdinClosed, c.Result.StdinClosedAfter = true, microseconds(*l.StdinClosed)
	}
}

func (l *line) end(c *Call) {
	// A stream never holds more than has passed. A line that was written by hand may give no size.
	grown := func(s Stream, size int64, held bool) bool { return size > 0 && !held && int64(len(s.Data)) > size }
	c.Altered = c.Altered || grown(c.Stdin, l.StdinSize, l.StdinHeld) || grown(c.Stdout, l.StdoutSize, l.StdoutHeld) || grown(c.Stderr, l.StderrSize, l.StderrHeld)
	l.update(c)
	r := &c.Result
	r.ExitCode, r.Signal, r.Error, r.StdinUnread = l.ExitCode, l.Signal, string(l.Error), l.StdinUnread
	if l.Status == Exited || l.Status == Signaled || l.Status == NotStarted {
		r.Status = l.Status
	}
	c.Stdin.Held, c.Stdout.Held, c.Stderr.Held = l.StdinHeld, l.StdoutHeld, l.StderrHeld
}

func microseconds(n int64) time.Duration { return time.Duration(n) * time.Microsecond }
