package cli_test

import (
	"testing"

	"hookcap/internal/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m) }
