package rules

import (
	"bytes"

	"hookcap/internal/verdict"
)

// stdoutNoise finds stdout that is not one JSON object, where one was meant.
func stdoutNoise(r *run) *report {
	p, found := r.problem(verdict.NoiseBefore, verdict.NoiseAfter, verdict.TwoDocuments,
		verdict.InvalidJSON, verdict.NotObject, verdict.PlainText, verdict.BOM)
	if !found || r.explained {
		return nil
	}
	stdout := bytes.TrimSpace(r.call.Stdout.Data)
	return r.fromProblem(p).add(quote("stdout", string(stdout[:min(len(stdout), 1024)])))
}
