package agent_test

import (
	"testing"

	"hookcap/internal/agent"
)

func TestOlder(t *testing.T) {
	for version, want := range map[string]bool{
		"2.1.200": true, "2.1.99": true, "1.9.999": true, "2.1.294-beta.1": true,
		"2.1.295": false, "2.1.1000": false, "2.10.0": false, "": false, "dev": false,
	} {
		if got := agent.Older(version, "2.1.295"); got != want {
			t.Errorf("Older(%q) = %t", version, got)
		}
	}
}
