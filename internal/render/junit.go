package render

import (
	"encoding/xml"
	"time"

	"hookcap/internal/finding"
	"hookcap/internal/phrase"
)

// JUnit is the XML format of test reports.
func JUnit() Format { return ciFormat("junit", writeJUnit) }

// A check is one test of a report. It has passed if its finding has no rule.
type check struct {
	name string
	took time.Duration
	finding.Finding
	unchecked bool
}

// checksOf makes a test of each finding, unless the report has tests of its own.
func checksOf(r Diagnosis) (checks []check) {
	if own, ok := r.(interface{ checks() []check }); ok {
		return own.checks()
	}
	for _, f := range r.Findings() {
		checks = append(checks, check{name: f.Rule + ": " + message(f), Finding: f})
	}
	if checks == nil { // some systems take a report without tests for a broken one
		return []check{{name: "nothing found"}}
	}
	return checks
}

type (
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Line    int           `xml:"line,attr,omitempty"`
		Time    float64       `xml:"time,attr"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Skipped *junitProblem `xml:"skipped"`
		Out     string        `xml:"system-out,omitempty"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

func writeJUnit(out ciOutput, d Diagnosis) error {
	suite := junitSuite{Name: "hookcap"}
	for _, c := range checksOf(d) {
		test := junitCase{Name: phrase.Line(c.name), Class: suite.Name, File: phrase.Line(out.path(c.File)), Line: c.Line, Time: float64(c.took.Milliseconds()) / 1000}
		switch problem := (&junitProblem{phrase.Line(message(c.Finding)), c.Rule, details(c.Finding)}); {
		case c.unchecked && c.Serious():
			test.Error, suite.Errors = problem, suite.Errors+1
		case c.unchecked:
			test.Skipped, suite.Skipped = &junitProblem{Message: problem.Message}, suite.Skipped+1
		case c.Serious():
			test.Failure, suite.Failures = problem, suite.Failures+1
		case c.Rule != "":
			test.Out = problem.Text
		}
		suite.Tests, suite.Cases = suite.Tests+1, append(suite.Cases, test)
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	out.Linef("%s%s", xml.Header, text)
	return err
}
