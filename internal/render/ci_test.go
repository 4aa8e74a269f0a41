package render

import (
	"encoding/xml"
	"net/url"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"hookcap/internal/diagnose"
	"hookcap/internal/finding"
	"hookcap/internal/render/term"
)

const hostile = "a\r\n::error::b %0A ]]> <c d=\"&\"> \x1b[2J\x00\xff {0} [x](y)"

func written(t *testing.T, format Format, found ...finding.Finding) string {
	t.Helper()
	t.Setenv("HOOKCAP_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	var text strings.Builder
	out := format.Open(term.NewPrinter(&text))
	if err := out.Write(Doctor{&diagnose.Checkup{Found: found}}); err != nil {
		t.Fatal(err)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func hostileFindings() []finding.Finding {
	return []finding.Finding{
		{Rule: "one", Severity: finding.Error, Cause: hostile, Fix: hostile, Hook: hostile, File: "a b/設定,#1%.json", Line: 3, Column: 2},
		{Rule: "one", Severity: finding.Warning, Cause: "elsewhere", File: "/etc/x y.json"},
		{Rule: "two", Cause: "no place"},
	}
}

func TestSARIFFitsItsSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-2.1.0-rtm.5.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	log := written(t, SARIF(), hostileFindings()...)
	for _, text := range []string{log, written(t, SARIF())} {
		if err := validate(text); err != nil {
			t.Errorf("%v\n%s", err, text)
		}
	}
	if validate(strings.Replace(log, `"level":"error"`, `"level":"fatal"`, 1)) == nil {
		t.Error("the schema passes a level that SARIF does not have")
	}
	at := gjson.Get(log, "runs.0.results.0.locations.0.physicalLocation")
	if uri, err := url.Parse(at.Get("artifactLocation.uri").Str); err != nil || uri.Path != "a b/設定,#1%.json" || at.Get("region.startLine").Int() != 3 {
		t.Errorf("the place is %s (%v)", at, err)
	}
}

func TestJUnitKeepsTextAsText(t *testing.T) {
	var report struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(written(t, JUnit(), hostileFindings()...)), &report); err != nil {
		t.Fatal(err)
	}
	s := report.Suite
	if s.Tests != 3 || s.Failures != 2 || s.Cases[0].Line != 3 || !strings.Contains(s.Cases[0].Failure.Text, `]]> <c d="&"> \x1b[2J\x00\xff`) {
		t.Errorf("got %+v", s)
	}
}

func TestAnAnnotationIsOneLine(t *testing.T) {
	lines := strings.FieldsFunc(written(t, GitHub(), hostileFindings()...), func(r rune) bool { return r < ' ' })
	if len(lines) != 3 || !strings.HasPrefix(lines[0], `::error file=a b/設定%2C#1%25.json,line=3,col=2,title=one::a\r\n::error::b %250A`) || lines[2] != "::notice title=two::no place" {
		t.Errorf("got %q", lines)
	}
}
