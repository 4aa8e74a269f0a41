package render

import (
	"strings"
	"testing"

	"hookcap/internal/finding"
	"hookcap/internal/render/term"
)

func TestOnlyProseIsWrapped(t *testing.T) {
	const long = "one two three four five six seven"
	var out strings.Builder
	p := term.NewPrinter(&out)
	p.Width = 24
	NewPage(p).finding(finding.Finding{Rule: "r", Consequence: long, Evidence: []finding.Evidence{finding.Remark(long), finding.Quote("stderr", long)}, Fix: long})
	want := "note[r]: one two three\n    four five six seven\n  one two three four\n    five six seven\n  stderr: " + long + "\n  fix: " + long + "\n"
	if err := p.Flush(); err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
