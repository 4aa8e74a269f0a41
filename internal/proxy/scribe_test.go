package proxy_test

import (
	"testing"

	"hookcap/capture"
)

// This is a scribe on every system: the call's own write hangs, and the scribe's do not.
func TestCallWhoseOwnWriteNeverReturns(t *testing.T) {
	a, stdin := newAgent(t, capture.Pipe), noise(17, 3<<20)
	a.wantUnharmed(hook(t, "hanging-proxy", append([]string{a.log}, hook(t, "count")...)...), stdin)
	a.wantRecorded(stdin, outcome{Stdout: digest(stdin)})
}
