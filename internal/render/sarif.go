package render

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"hookcap/internal/version"
	"hookcap/internal/world"
)

// SARIF is the format for code scanning, in version 2.1.0.
func SARIF() Format { return ciFormat("sarif", writeSARIF) }

type (
	sarifLog struct {
		Schema  string      `json:"$schema"`
		Version string      `json:"version"`
		Runs    [1]sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID  string `json:"ruleId"`
		Level   string `json:"level"`
		Message struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn,omitzero"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

func writeSARIF(out ciOutput, d Diagnosis) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints"}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "hookcap", version.String()
	// In a message, braces are placeholders and [text](target) is a link.
	plain := strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")
	for _, f := range d.Findings() {
		if !slices.Contains(driver.Rules, sarifRule{f.Rule}) {
			driver.Rules = append(driver.Rules, sarifRule{f.Rule})
		}
		result := sarifResult{RuleID: f.Rule, Level: f.Severity.String()}
		result.Message.Text = plain.Replace(details(f))
		if file := out.path(f.File); file != "" {
			uri := url.URL{Path: file}
			if world.IsAbs(file) {
				uri = url.URL{Scheme: "file", Path: path.Join("/", file)}
			}
			var at sarifLocation
			at.Physical.Artifact.URI, at.Physical.Region.Line, at.Physical.Region.Column = uri.String(), max(f.Line, 1), f.Column
			result.Locations = append(result.Locations, at)
		}
		run.Results = append(run.Results, result)
	}
	return out.JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", [1]sarifRun{run}})
}
