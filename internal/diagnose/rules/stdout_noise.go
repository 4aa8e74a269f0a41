package rules

import (
	"bytes"

	"hookcap/internal/finding"
	"hookcap/internal/verdict"
)

// stdoutNoise finds stdout that is not one JSON object, where one was meant.
func stdoutNoise(r *run) []finding.Finding {
	p, found := r.problem(verdict.NoiseBefore, verdict.NoiseAfter, verdict.TwoDocuments,
		verdict.InvalidJSON, verdict.NotObject, verdict.PlainText, verdict.BOM)
	if !found || r.explained {
		return nil
	}
	f := r.fromProblem(p)
	stdout := bytes.TrimSpace(r.call.Stdout.Data)
	f.Evidence = append(f.Evidence, quote("stdout", string(stdout[:min(len(stdout), 1024)])))
	return one(f)
}
