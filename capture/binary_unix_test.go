//go:build unix

package capture_test

import (
	"os/exec"
	"strings"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

func TestBinaryZerologIsAnError(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), sandbox.Need(t, "go"), "run", "-tags", "binary_log", "./testdata/write").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "without the tag binary_log") {
		t.Errorf("%v: %q", err, out)
	}
}
