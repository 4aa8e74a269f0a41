package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/environ"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/verdict"
)

const (
	shownBytes    = 64 << 10 // of each stream
	indentedParts = 500      // indenting more objects and arrays than this could take any amount of space
)

// A callView prints one call in full.
type callView struct {
	out *term.Printer
	history.Entry
	findings []diagnose.Finding
	page     codepage.Page // asked for on the command line
}

func (v callView) print() {
	own := history.Verdict(v.Call)
	v.out.Linef("%s", v.out.Paint(verdictStyle(own), phrase.Line(own.Summary)))
	if v.Group != nil {
		v.out.Linef("With the %s on this event: %s", phrase.Count(len(v.Group)-1, "other hook"), phrase.Line(verdict.Combine(v.Group...).Summary))
	}
	drawn := false
	for _, finding := range v.findings {
		v.out.Linef("")
		diagnose.Print(v.out, finding)
		drawn = drawn || len(finding.Picture) > 0
	}
	// A bare payload has no run to diagnose, but may carry the page that it is meant for.
	if recorded, _ := codepage.ByNumber(v.Context.CodePage); history.PayloadOnly(v.Call) {
		v.page = cmp.Or(v.page, recorded)
	}
	if v.page != (codepage.Page{}) && (!drawn || v.page.Number != v.Context.CodePage) {
		v.out.Linef("")
		printDamage(v.out, "", codepage.Analyze(v.page, v.Stdin.Data))
	}
	v.out.Linef("")
	v.facts(own)
	v.stream(capture.Stdin, v.inputNotes()...)
	if !history.PayloadOnly(v.Call) {
		v.stream(capture.Stdout)
		v.stream(capture.Stderr)
	}
}

// fact prints the parts that are not empty after a label.
func (v callView) fact(label string, parts ...string) {
	if text := joinParts(parts...); text != "" {
		v.out.Linef("%s %s", v.out.Paint(term.Dim, fmt.Sprintf("%-8s", label)), phrase.Line(text))
	}
}

func joinParts(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, ", ")
}

// when returns text if the condition holds, and otherwise "".
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (v callView) facts(own verdict.Verdict) {
	about, x, r := history.About(v.Call), v.Context, v.Result
	v.fact("call", v.ID, when(!v.StartLost, v.Time.Local().Format(time.DateTime)), when(v.Redacted, "redacted"), when(v.StartLost, "its first line is missing"))
	v.fact("event", about.Event, about.Tool)
	v.fact("command", v.Command.String())
	if h := v.Hook; h != nil {
		v.fact("defined", fmt.Sprintf("%s:%d", h.File, h.Line), when(h.Matcher != "", "matcher "+h.Matcher),
			when(h.Timeout > 0, "timeout "+h.Timeout.String()), when(h.OnFailure != "", "onFailure "+h.OnFailure), when(h.Async, "async"))
	}
	v.fact("folder", x.Dir)
	shell := ""
	if v.Command.Text != "" && len(v.Command.Args) > 0 {
		shell = v.Command.Args[0]
	}
	v.fact("system", strings.TrimSpace(v.Host+" "+x.HostVersion), x.OS, shell, when(v.Stdin.Kind != "", string(v.Stdin.Kind)+"s"),
		when(x.CodePage != 0, fmt.Sprint("code page ", x.CodePage)), when(x.ConsoleCodePage != 0, fmt.Sprint("console ", x.ConsoleCodePage)))
	var encoding []string
	for _, name := range environ.Encoding {
		if value, set := x.Env[name]; set {
			encoding = append(encoding, name+"="+value)
		}
	}
	v.fact("locale", encoding...)
	if history.PayloadOnly(v.Call) {
		return
	}
	ended := r.Status == capture.Exited || r.Status == capture.Signaled
	v.fact("result", history.Ending(v.Call)+when(ended, " after "+phrase.Duration(r.Duration)), r.Error, when(r.Interrupted != "", "was sent "+r.Interrupted))
	v.fact("verdict", string(own.Effect), when(own.InputUpdated, "input updated"), when(own.TurnEnds, "the turn ends"), own.Basis.String())
	v.fact("context", phrase.Cut(own.Context, 200))
	for _, mate := range v.Group {
		if mate != v.Call {
			v.fact("beside", history.ShortID(mate.ID)+" "+history.HookName(mate.Command), outcomeOf(mate))
		}
	}
}

func (v callView) inputNotes() []string {
	r := v.Result
	return []string{
		when(!r.StdinClosed, "never closed by the agent"),
		when(r.StdinUnread > 0, phrase.Size(r.StdinUnread)+" left unread"),
	}
}

func (v callView) stream(name capture.StreamName, notes ...string) {
	s := v.Stream(name)
	size := "empty"
	if s.Size > 0 {
		size = phrase.Size(s.Size)
	}
	v.out.Linef("\n%s (%s)", v.out.Paint(term.Bold, string(name)), joinParts(size, joinParts(notes...),
		when(!s.Whole(), "of which the capture holds "+phrase.Size(int64(len(s.Data)))),
		when(!utf8.Valid(s.Data), "not UTF-8"), when(s.Held, "held open by a background child")))
	text := jsontext.Value(bytes.Clone(s.Data[:min(len(s.Data), shownBytes)]))
	if name == capture.Stdin && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= indentedParts {
		// What is not JSON is left as it is. A hook's output always is: its layout can be the fault.
		_ = text.Indent(jsontext.WithIndent("  "))
	}
	v.out.Indented("  ", string(text))
	if more := len(s.Data) - shownBytes; more > 0 {
		v.out.Linef("  (%s more: add --raw %s)", phrase.Size(int64(more)), name)
	}
}

func (v callView) printJSON() error {
	// Like the log, it holds text where it can and base64 otherwise.
	type stream struct {
		Size   int64   `json:"size"`
		Text   *string `json:"text,omitzero"`
		Base64 []byte  `json:"base64,omitzero"`
	}
	encode := func(s capture.Stream) stream {
		if utf8.Valid(s.Data) {
			return stream{Size: s.Size, Text: new(string(s.Data))}
		}
		return stream{Size: s.Size, Base64: s.Data}
	}
	return v.out.JSON(struct {
		callRow
		Stdin    stream             `json:"stdin"`
		Stdout   stream             `json:"stdout"`
		Stderr   stream             `json:"stderr"`
		Findings []diagnose.Finding `json:"findings"`
	}{newCallRow(v.Entry), encode(v.Stdin), encode(v.Stdout), encode(v.Stderr), v.findings})
}

// printDamage draws what a code page does to a stream, and gives the fix.
func printDamage(out *term.Printer, indent string, d codepage.Damage) {
	switch {
	case d.Kind == codepage.Intact:
		out.Linef("%sThe payload is ASCII, so %s reads it as it was sent.", indent, d.Page)
		return
	case d.Direction == codepage.Input:
		out.Linef("%sThe payload is UTF-8, but Python on %s Windows reads it as %s (%s):", indent, d.Page.Language(), d.Page, d.Where())
	default:
		out.Linef("%sThe hook writes %s, but the agent reads UTF-8 (%s):", indent, d.Page, d.Where())
	}
	out.Linef("")
	for _, line := range d.Picture(out.ASCII) {
		out.Linef("%s  %s", indent, line)
	}
	out.Linef("")
	if d.Path != "" {
		out.Linef("%ssent: %s", indent, phrase.Line(d.Sent))
		out.Linef("%sseen: %s", indent, phrase.Line(d.Seen))
	}
	out.Linef("%sfix: %s", indent, d.Direction.Fix())
}
