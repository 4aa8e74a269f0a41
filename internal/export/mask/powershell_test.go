package mask_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/export/mask"
	"hookcap/internal/jsonstr"
)

func TestPowerShellLosesTheSameBytesAfterMasking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var text []rune
		for range 1 + random.IntN(8) {
			text = append(text, []rune{'\n', ' ', 0x3041 + random.Int32N(0x56), 0x4e00 + random.Int32N(0x5000)}[random.IntN(4)])
		}
		payload := fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","tool_input":{"command":%s}}`, jsonstr.Quote(string(text)))
		masked := mask.New().Call(&capture.Call{
			Host: "claude", Command: capture.Command{Text: "pwsh -File guard.ps1"}, Stdin: capture.Stream{Data: payload},
			Context: capture.Context{OS: "windows", CodePage: 932, ConsoleCodePage: 932},
		}).Stdin.Data
		want, got := codepage.PowerShell.Analyze(codepage.CP932, payload), codepage.PowerShell.Analyze(codepage.CP932, masked)
		if got.Kind != want.Kind || got.Swallowed != want.Swallowed {
			t.Errorf("%s is %v, and %s is %v", payload, want.Kind, masked, got.Kind)
		}
	}
}
