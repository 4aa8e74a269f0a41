package trial_test

import (
	"testing"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/trial"
)

func TestOutcomeNamesTheError(t *testing.T) {
	for stderr, want := range map[string][2]string{
		"Traceback:\r\njson.decoder.JSONDecodeError: Invalid \\escape: line 1\r\n": {"JSONDecodeError", `Invalid \escape: line`},
		"ValueError: first\n\nKeyError: 'command'\n":                               {"KeyError", "'command'"},
		"AssertionError\r\n":                   {"AssertionError", ""},
		"Error [ERR_REQUIRE_ESM]: no\n":        {"Error", "[ERR_REQUIRE_ESM]: no"},
		"sh: 1: jq: not found\n":               {"not found", ""},
		"FalconError happens for a customer\n": {"", ""},
	} {
		c := &capture.Call{Stderr: capture.Stream{Data: []byte(stderr)}, Result: capture.Result{Status: capture.Exited, ExitCode: 1}}
		if s := trial.Read(diagnose.Analyze(c)).Error; [2]string{s.Type, s.Detail} != want {
			t.Errorf("%q gave %q and %q, want %q", stderr, s.Type, s.Detail, want)
		}
	}
}
