package cli_test

import (
	"flag"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

var update = flag.Bool("update", false, "rewrite the files that tests compare with real output")

func TestMain(m *testing.M) {
	sandbox.Overlap()
	sandbox.Main(m)
}
