package render

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/export"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
)

const (
	// attachment has an extension that GitHub accepts.
	attachment  = "report.log"
	maxStream   = 1200
	maxLine     = 300
	maxFindings = 3
)

// Issue returns a summary of calls in Markdown, to paste into an issue. Their capture
// is included if it fits. page is the code page that they were checked under, or the zero Page.
//
// Whatever comes from a capture stands in a code block or a code span, where Markdown has no
// links, HTML, tables or @mentions. The command that reproduces a call takes only a plain id from it.
func Issue(all export.Sample, page codepage.Page) []byte {
	d := issue(all, export.SummaryCalls, page)
	for most := export.SummaryCalls - 1; most > 0 && d.Len() > export.SummaryBytes; most-- {
		d = issue(all, most, page)
	}
	var log strings.Builder
	whole := len(all.Calls) == all.Total && export.Encode(&log, all.Calls...) == nil
	if text := log.String(); whole && d.Len()+len(withoutLongRuns(text)) < export.SummaryBytes && phrase.Block(text) == text {
		d.folded("The capture: save it as "+attachment, text)
	} else {
		d.paragraph("The capture does not fit here. To attach it, export the same calls with `-o " + attachment + "`.")
	}
	return append(bytes.TrimRight(d.Bytes(), "\n"), '\n')
}

func issue(all export.Sample, most int, page codepage.Page) *document {
	d := new(document)
	d.paragraph("## Hook report")
	shown := export.MostTelling(all.Calls, most)
	if len(shown) < all.Total {
		d.paragraph(fmt.Sprintf("These are %d of %d calls: the latest, with failures first.", len(shown), all.Total))
	}
	if !slices.ContainsFunc(all.Calls, func(c *diagnose.Analysis) bool { return !c.Redacted }) {
		d.paragraph("Private text is masked with filler such as `xxx` and `一`, which code pages damage just as they did the text.")
	}
	for _, c := range shown {
		d.call(c, page)
	}
	return d
}

func (d *document) call(c *diagnose.Analysis, page codepage.Page) {
	x := &c.Context
	d.paragraph("### Call " + code(history.ShortID(c.ID)))
	d.item("Event", c.Event, c.Payload.Tool())
	d.item("Hook", c.Command.String())
	if c.Hook != nil {
		d.item("Matcher", c.Hook.Matcher)
	}
	d.item("Result", history.Ending(c.Call), phrase.Duration(c.Result.Duration))
	d.item("Agent", c.Agent.Facts().Title, x.HostVersion)
	d.item("System", x.OS)
	if x.CodePage != 0 {
		d.item("Code page", codepage.Page{Number: x.CodePage}.String())
	}
	d.item("Recorded by hookcap", x.HookcapVersion)
	d.WriteString("\n")

	d.paragraph("**Verdict**")
	d.block(phrase.Line(Sentence(c.Verdict)))
	found := c.Findings()
	d.findings(found)
	pictured := slices.ContainsFunc(found[:min(len(found), maxFindings)], drawsDamage)
	recorded, _ := codepage.ByNumber(x.CodePage)
	page = cmp.Or(page, recorded)
	if damage := payloadUnder(page, c.Call); !pictured && damage.Kind > codepage.Garbled {
		d.paragraph(fmt.Sprintf("**The payload under %s**", page))
		d.block(damage.Where() + "\n\n" + strings.Join(damage.Picture(false), "\n"))
	}
	for _, name := range streamNames() {
		if s := c.Stream(name); len(s.Data) > 0 {
			shown := decode(c.Call, name)
			d.folded(joined(", ", string(name), phrase.Size(s.Size), shown.label()), excerpt(shown.text))
		}
	}
	d.paragraph("**To reproduce it**, with your hook in place of `python3 hook.py`:")
	d.block(reproduction(c, page))
}

func (d *document) findings(found []finding.Finding) {
	if len(found) == 0 {
		return
	}
	text := strings.Join(few(maxFindings, found, func(f finding.Finding) string {
		f.Try = finding.Try{} // it would run the capture's own command
		return findingText(f)
	}), "\n")
	d.paragraph("**Findings**")
	d.block(strings.Join(each(strings.Split(text, "\n"), func(line string) string { return phrase.Cut(line, maxLine) }), "\n"))
}

// reproduction is a command that needs no quoting, so it means the same in every shell.
func reproduction(c *diagnose.Analysis, page codepage.Page) string {
	line := "hookcap replay " + attachment
	if id := history.ShortID(c.ID); id != "" && id[0] != '-' && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" {
		line += " --id " + id
	}
	if !page.IsZero() {
		line += " --codepage " + page.String()
	}
	return line + " -- python3 hook.py"
}

// excerpt returns the start and the end of a stream, where a traceback names its error.
func excerpt(text string) string {
	if len(text) > maxStream {
		head, tail := text[:maxStream/2], text[len(text)-maxStream/2:]
		text = strings.ToValidUTF8(head, "") + "\n[...]\n" + strings.ToValidUTF8(tail, "")
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
