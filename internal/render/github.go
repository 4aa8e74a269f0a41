package render

import (
	"fmt"
	"strings"

	"hookcap/internal/finding"
	"hookcap/internal/phrase"
)

// GitHub is the format of annotations in GitHub Actions.
func GitHub() Format { return ciFormat("github", writeAnnotations) }

func writeAnnotations(out ciOutput, d Diagnosis) error {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, f := range d.Findings() {
		path := out.path(f.File)
		place := joined(",", when(path != "", "file="+property.Replace(phrase.Line(path))),
			when(path != "" && f.Line > 0, fmt.Sprint("line=", f.Line)), when(path != "" && f.Column > 0, fmt.Sprint("col=", f.Column)))
		level := [...]string{finding.Note: "notice", finding.Warning: "warning", finding.Error: "error"}[f.Severity]
		out.Linef("::%s %s::%s", level, joined(",", place, "title="+property.Replace(f.Rule)), data.Replace(details(f)))
	}
	return nil
}
