package render

import (
	"cmp"
	"fmt"
	"slices"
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
	toldLength    = 2000     // characters of what the model or the user was told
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
	p.styled(verdictStyle(v.Verdict), Sentence(v.Verdict))
	if v.Group != nil {
		p.Linef("%s", v.company())
	}
	for _, f := range v.Found {
		p.Linef("")
		p.finding(f)
	}
	if d, drawn := v.damage(); drawn {
		p.Linef("")
		p.damage("", d)
	}
	p.Linef("")
	all := slices.Concat(v.setting(), v.result())
	for _, f := range told(v.Verdict) {
		all.add(f.Label, phrase.ClipTo(f.Text, toldLength))
	}
	for _, mate := range v.Group {
		if mate != v.Analysis {
			all.add("beside", history.ShortID(mate.ID)+" "+history.Label(mate.Call), outcomeOf(mate))
		}
	}
	for _, f := range all {
		p.Linef("%s %s", p.Paint(term.Dim, fmt.Sprintf("%-8s", f.Label)), phrase.Line(f.Text))
	}
	for _, name := range v.streams() {
		v.stream(p, name)
	}
}

// company says what came of all the hooks of the call's action.
func (v Shown) company() string {
	return fmt.Sprintf("With the %s on this event: %s", phrase.Count(len(v.Group)-1, "other hook"), phrase.Line(Sentence(diagnose.Combine(v.Group))))
}

// damage returns what the code page does to the payload. It is not drawn if no page is named, or a finding shows the same.
func (v Shown) damage() (d codepage.Damage, drawn bool) {
	// A bare payload has no run to diagnose, but may carry the page that it is meant for.
	if recorded, _ := codepage.ByNumber(v.Context.CodePage); history.PayloadOnly(v.Call) {
		v.Page = cmp.Or(v.Page, recorded)
	}
	found := slices.ContainsFunc(v.Found, drawsDamage)
	if v.Page.IsZero() || found && v.Page.Number == v.Context.CodePage {
		return d, false
	}
	return payloadUnder(v.Page, v.Call), true
}

func (v Shown) setting() (all facts) {
	x := &v.Context
	all.add("call", v.ID, when(!v.StartLost, v.Time.Local().Format(time.DateTime)), when(v.Redacted, "redacted"), when(v.StartLost, "its first line is missing"))
	all.add("event", v.Event, v.Payload.Tool())
	all.add("session", v.Payload.Session())
	all.add("plugin", history.Plugin(v.Call))
	all.add("command", when(!history.Observed(v.Call), v.Command.String()))
	if h := v.Hook; h != nil {
		all.add("defined", fmt.Sprintf("%s:%d", h.File, h.Line), when(h.Matcher != "", "matcher "+h.Matcher),
			when(h.Timeout > 0, "timeout "+h.Timeout.String()), when(h.OnFailure != "", "onFailure "+h.OnFailure), when(h.Async, "async"))
	}
	all.add("folder", x.Dir)
	shell := ""
	if v.Command.Text != "" && len(v.Command.Args) > 0 {
		shell = v.Command.Args[0]
	}
	all.add("system", strings.TrimSpace(when(v.Host != "", v.Agent.Facts().Name)+" "+x.HostVersion), x.OS, shell, when(v.Stdin.Kind != "", string(v.Stdin.Kind)+"s"),
		when(x.CodePage != 0, fmt.Sprint("code page ", x.CodePage)), when(x.ConsoleCodePage != 0, fmt.Sprint("console ", x.ConsoleCodePage)))
	var encoding []string
	for _, name := range environ.Encoding {
		if value, set := x.Env[name]; set {
			encoding = append(encoding, name+"="+value)
		}
	}
	all.add("locale", encoding...)
	return all
}

func (v Shown) result() (all facts) {
	if history.PayloadOnly(v.Call) {
		return nil
	}
	own, r := v.Verdict, v.Result
	all.add("result", history.Ending(v.Call)+when(v.Ended(), " after "+phrase.Duration(r.Duration)), r.Error, when(r.Interrupted != "", "was sent "+r.Interrupted))
	all.add("verdict", string(own.Effect), when(own.InputUpdated, "input updated"), when(own.ResultUpdated, "result updated"), when(own.TurnEnds, "the turn ends"), own.Basis.String())
	return all
}

func (v Shown) streams() []capture.StreamName {
	if history.PayloadOnly(v.Call) {
		return streamNames()[:1]
	}
	return streamNames()
}

// about gives a stream's size, and what is unusual about it.
func (v Shown) about(name capture.StreamName, shown decoded) string {
	s, in := v.Stream(name), name == capture.Stdin
	return joined(", ", cmp.Or(when(s.Size > 0, phrase.Size(s.Size)), "empty"),
		when(in && !v.Result.StdinClosed, "never closed by the agent"), when(in && v.Result.StdinUnread > 0, phrase.Size(v.Result.StdinUnread)+" left unread"),
		when(!s.Whole(), "of which the capture holds "+phrase.Size(int64(len(s.Data)))),
		when(!utf8.Valid(s.Data), "not UTF-8"), shown.label(), when(s.Held, "held open by a background child"))
}

// indented lays out JSON, and leaves anything else as it is.
func indented(text string) string {
	value := jsontext.Value(text)
	if strings.Count(text, "[")+strings.Count(text, "{") <= indentedParts {
		_ = value.Indent(jsontext.WithIndent("  "))
	}
	return string(value)
}

func (v Shown) stream(p *Page, name capture.StreamName) {
	shown := decode(v.Call, name)
	p.Linef("\n%s (%s)", p.Paint(term.Bold, string(name)), v.about(name, shown))
	text := shown.text[:min(len(shown.text), shownBytes)]
	if name == capture.Stdin { // the layout of a hook's output can be the fault
		text = indented(text)
	}
	p.Indented("  ", text)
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
	}{newCallRow(v.Analysis), encode(capture.Stdin), encode(capture.Stdout), encode(capture.Stderr), findingRows(v.Found)}}
}
