package shell_test

import (
	"testing"

	"hookcap/internal/shell"
)

// Claude Code 2.1.358 adds nothing to the texts that have named blocks, and its usual ending to the others.
func TestWholePowerShellScripts(t *testing.T) {
	for text, want := range map[string][2]bool{
		"process { exit 2 }": {true, true}, "  Begin\n{ 1 }": {true, true}, "<# c #> end { 1 }": {true, true}, "param() process { 1 }": {true, true},
		"param($a); x": {false, true}, "# c\n[CmdletBinding()] param() x": {false, true}, "using namespace System.IO; x": {false, true},
		"process.exe a": {}, "x; process { 1 }": {}, "endx { 1 }": {}, "[Console]::In.ReadToEnd()": {}, "using x": {},
	} {
		if got := [2]bool{shell.HasNamedBlocks(text), shell.IsWholeScript(text)}; got != want {
			t.Errorf("%q: named blocks and whole script are %v, want %v", text, got, want)
		}
	}
}
