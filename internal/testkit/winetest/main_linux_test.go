package winetest

import (
	"testing"

	"hookcap/internal/testkit/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m) }
