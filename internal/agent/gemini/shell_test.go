package gemini

import (
	"strings"
	"testing"
)

func FuzzFill(f *testing.F) {
	f.Add(`"${GEMINI_CWD:-.}/x" $GEMINI_PROJECT_DIR ${extensionPath}${/}a ${`)
	f.Fuzz(func(t *testing.T, command string) {
		// Whatever comes after it, the project's folder is filled in as one word.
		if got := fill("$"+projectDirVar+" "+command, "/a b"); !strings.HasPrefix(got, "'/a b' ") {
			t.Errorf("%q gives %q", command, got)
		}
	})
}
