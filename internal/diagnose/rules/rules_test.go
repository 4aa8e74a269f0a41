package rules

import (
	"os"
	"strings"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

func TestEachRuleHasItsFileAndFixtures(t *testing.T) {
	for _, rule := range all() {
		for _, path := range []string{strings.ReplaceAll(rule.id, "-", "_") + ".go", sandbox.Repo(t, "testdata", "rules", rule.id+".yaml")} {
			if _, err := os.Stat(path); err != nil {
				t.Error(err)
			}
		}
	}
}
