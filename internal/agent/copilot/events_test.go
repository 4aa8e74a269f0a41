package copilot

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
)

func TestBothSpellingsOfAnEventHaveTheSameRules(t *testing.T) {
	spelling := cmpopts.IgnoreFields(agent.Event{}, "Name", "With", "Variant", "Subject", "Specific")
	nesting := cmpopts.IgnoreSliceElements(func(m agent.Member) bool { return m.Name == common.Specific })
	for _, second := range events {
		if first, _ := facts.Event(second.With); second.With != "" && !cmp.Equal(first, second, spelling, nesting) {
			t.Errorf("%s: %s", second.Name, cmp.Diff(first, second, spelling, nesting))
		}
	}
}
