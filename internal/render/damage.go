package render

import (
	"fmt"
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
)

// payloadUnder returns what a page would do to a call's payload, as the call's hook reads it.
func payloadUnder(page codepage.Page, c *capture.Call) codepage.Damage {
	return codepage.RuntimeOf(append([]string{c.Command.Text}, c.Command.Args...)...).Analyze(page, c.Stdin.Data)
}

func drawsDamage(f finding.Finding) bool { return f.Damage != nil }

// damage draws what a code page does to a stream, and gives the fix.
func (p *Page) damage(indent string, d codepage.Damage) {
	if p.Linef("%s%s", indent, damageSentence(d)); d.Kind == codepage.Intact {
		return
	}
	p.picture(indent, d)
	if d.Path != "" {
		p.Linef("%ssent: %s", indent, phrase.Line(d.Sent))
		p.Linef("%sseen: %s", indent, phrase.Line(d.Seen))
	}
	p.pageFix(indent, d.Runtime.Fix(d.Direction))
}

func damageSentence(d codepage.Damage) string {
	switch {
	case d.Kind == codepage.Intact:
		return fmt.Sprintf("The payload is ASCII, so %s reads it as it was sent.", d.Page)
	case d.Direction == codepage.Input:
		return fmt.Sprintf("The payload is UTF-8, but %s on %s Windows reads it as %s (%s):", d.Runtime, d.Page.Language(), d.Page, d.Where())
	}
	return fmt.Sprintf("The hook writes %s, but the agent reads UTF-8 (%s):", d.Page, d.Where())
}

func (p *Page) pageFix(indent, fix string) {
	p.Linef("%sfix: %s", indent, strings.ReplaceAll(fix, "\n", "\n"+indent+"     "))
}

func (p *Page) picture(indent string, d codepage.Damage) {
	p.Linef("")
	for _, line := range d.Picture(p.ASCII) {
		p.Linef("%s  %s", indent, line)
	}
	p.Linef("")
}
