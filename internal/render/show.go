package render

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
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

const (
	shownBytes    = 64 << 10 // of each stream
	indentedParts = 500      // indenting more objects and arrays than this could take any amount of space
)

// A Shown call is one call in full, as hookcap show prints it.
type Shown struct {
	*diagnose.Analysis
	Found []finding.Finding
	Page  codepage.Page // whose damage to the payload is to be drawn, if any
}

// Text implements [Report].
func (v Shown) Text(p *Page) {
	if p.written > 0 {
		p.Linef("")
	}
	p.Linef("%s", p.Paint(VerdictStyle(v.Verdict), phrase.Line(Sentence(v.Verdict))))
	if v.Group != nil {
		p.Linef("With the %s on this event: %s", phrase.Count(len(v.Group)-1, "other hook"), phrase.Line(Sentence(diagnose.Combine(v.Group))))
	}
	drawn := false
	for _, f := range v.Found {
		p.Linef("")
		p.Finding(f)
		drawn = drawn || f.Damage != nil
	}
	// A bare payload has no run to diagnose, but may carry the page that it is meant for.
	bare := history.PayloadOnly(v.Call)
	if recorded, _ := codepage.ByNumber(v.Context.CodePage); bare {
		v.Page = cmp.Or(v.Page, recorded)
	}
	if v.Page != (codepage.Page{}) && (!drawn || v.Page.Number != v.Context.CodePage) {
		p.Linef("")
		p.Damage("", payloadUnder(v.Page, v.Call))
	}
	p.Linef("")
	v.setting(p)
	if !bare {
		v.result(p)
	}
	v.stream(p, capture.Stdin, when(!v.Result.StdinClosed, "never closed by the agent"),
		when(v.Result.StdinUnread > 0, phrase.Size(v.Result.StdinUnread)+" left unread"))
	if !bare {
		v.stream(p, capture.Stdout)
		v.stream(p, capture.Stderr)
	}
}

// fact prints the parts that are not empty after a label.
func (p *Page) fact(label string, parts ...string) {
	if text := joined(", ", parts...); text != "" {
		p.Linef("%s %s", p.Paint(term.Dim, fmt.Sprintf("%-8s", label)), phrase.Line(text))
	}
}

func (v Shown) setting(p *Page) {
	x := &v.Context
	p.fact("call", v.ID, when(!v.StartLost, v.Time.Local().Format(time.DateTime)), when(v.Redacted, "redacted"), when(v.StartLost, "its first line is missing"))
	p.fact("event", v.Event, v.Payload.Tool())
	p.fact("command", v.Command.String())
	if h := v.Hook; h != nil {
		p.fact("defined", fmt.Sprintf("%s:%d", h.File, h.Line), when(h.Matcher != "", "matcher "+h.Matcher),
			when(h.Timeout > 0, "timeout "+h.Timeout.String()), when(h.OnFailure != "", "onFailure "+h.OnFailure), when(h.Async, "async"))
	}
	p.fact("folder", x.Dir)
	shell := ""
	if v.Command.Text != "" && len(v.Command.Args) > 0 {
		shell = v.Command.Args[0]
	}
	p.fact("system", strings.TrimSpace(v.Host+" "+x.HostVersion), x.OS, shell, when(v.Stdin.Kind != "", string(v.Stdin.Kind)+"s"),
		when(x.CodePage != 0, fmt.Sprint("code page ", x.CodePage)), when(x.ConsoleCodePage != 0, fmt.Sprint("console ", x.ConsoleCodePage)))
	var encoding []string
	for _, name := range environ.Encoding {
		if value, set := x.Env[name]; set {
			encoding = append(encoding, name+"="+value)
		}
	}
	p.fact("locale", encoding...)
}

func (v Shown) result(p *Page) {
	own, r := v.Verdict, v.Result
	p.fact("result", history.Ending(v.Call)+when(v.Ended(), " after "+phrase.Duration(r.Duration)), r.Error, when(r.Interrupted != "", "was sent "+r.Interrupted))
	p.fact("verdict", string(own.Effect), when(own.InputUpdated, "input updated"), when(own.TurnEnds, "the turn ends"), own.Basis.String())
	p.fact("context", phrase.Cut(own.Context, 200))
	for _, mate := range v.Group {
		if mate != v.Analysis {
			p.fact("beside", history.ShortID(mate.ID)+" "+history.Label(mate.Call), OutcomeOf(mate))
		}
	}
}

func (v Shown) stream(p *Page, name capture.StreamName, notes ...string) {
	s, shown := v.Stream(name), decode(v.Call, name)
	size := "empty"
	if s.Size > 0 {
		size = phrase.Size(s.Size)
	}
	p.Linef("\n%s (%s)", p.Paint(term.Bold, string(name)), joined(", ", size, joined(", ", notes...),
		when(!s.Whole(), "of which the capture holds "+phrase.Size(int64(len(s.Data)))),
		when(!utf8.Valid(s.Data), "not UTF-8"), shown.label(), when(s.Held, "held open by a background child")))
	text := jsontext.Value(shown.text[:min(len(shown.text), shownBytes)])
	if name == capture.Stdin && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= indentedParts {
		// What is not JSON is left as it is. A hook's output always is: its layout can be the fault.
		_ = text.Indent(jsontext.WithIndent("  "))
	}
	p.Indented("  ", string(text))
	if more := len(shown.text) - shownBytes; more > 0 {
		p.Linef("  (%s more: add --raw %s)", phrase.Size(int64(more)), name)
	}
}

// Rows implements [Report].
func (v Shown) Rows() []any {
	// Like the log, it holds text where it can and base64 otherwise.
	type stream struct {
		Size   int64   `json:"size"`
		Text   *string `json:"text,omitzero"`
		Base64 []byte  `json:"base64,omitzero"`
		// Beside Base64, these give a stream that was written in the call's code page.
		Decoded  string `json:"decoded,omitzero"`
		Encoding string `json:"encoding,omitzero"`
	}
	encode := func(name capture.StreamName) stream {
		s := v.Stream(name)
		if utf8.Valid(s.Data) {
			return stream{Size: s.Size, Text: new(string(s.Data))}
		}
		row := stream{Size: s.Size, Base64: s.Data}
		if shown := decode(v.Call, name); !shown.from.IsZero() {
			row.Decoded, row.Encoding = strings.ToValidUTF8(shown.text, "\uFFFD"), shown.from.String()
		}
		return row
	}
	return []any{struct {
		*callRow
		Stdin    stream `json:"stdin"`
		Stdout   stream `json:"stdout"`
		Stderr   stream `json:"stderr"`
		Findings []any  `json:"findings"`
	}{newCallRow(v.Analysis), encode(capture.Stdin), encode(capture.Stdout), encode(capture.Stderr), FindingRows(v.Found)}}
}
