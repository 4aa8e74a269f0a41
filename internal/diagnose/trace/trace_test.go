package trace

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/testkit/sandbox"
)

// Whatever words a command has, they come back from the line that the real bash writes for it.
func TestWordsUndoBashsQuoting(t *testing.T) {
	bash := sandbox.Need(t, "bash")
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", " ", "'", `"`, `\`, "\n", "\r", "\t", "\x1b", "\x01", "$", "*", "é", "倉", "\xff", "=", "~"}
	for _, locale := range []string{"C", "C.UTF-8"} {
		want := []string{":"}
		for range 300 {
			var word string
			for range random.IntN(6) {
				word += pieces[random.IntN(len(pieces))]
			}
			want = append(want, word)
		}
		cmd := exec.Command(bash, append([]string{"-c", `PS4=; set -x; : "$@"`}, want...)...)
		cmd.Env = []string{"LC_ALL=" + locale}
		line, err := cmd.CombinedOutput()
		if diff := cmp.Diff(want, words(string(line))); err != nil || diff != "" {
			t.Errorf("under %s: %v\n%s", locale, err, diff)
		}
	}
}

func FuzzRead(f *testing.F) {
	record := func(fields ...string) string { return "\x1e" + strings.Join(fields, "\x1f") + "\n" }
	f.Add(record("sh", "1", "", "1", "1.5", "1 ehx 141 0", "0", `jq -r '.a.b // .c'`) + record("standin", "", "", "", "", "jq", "5", "jq: error") +
		record("sh", "2", "", "1", "1,6", "1 hx 0", "5", `x=$'a\r'`) + record("sh", "1", "", "1", "", "1 hx", "0", "case $x in") + record("value", "3", "", "2", "", "x", "0", "y"))
	f.Fuzz(func(t *testing.T, records string) {
		run := Run{Payload: []byte(`{"a":{}}`), Command: script.Command{Text: "case $x in a|b) jq .a >$x;; esac"}, Own: func(string) bool { return false }}
		run.Setting = script.Setting{Disk: &script.Disk{}, Dir: t.TempDir(), Vars: func(string) (string, bool) { return "", false }}
		trace := run.Read([]byte(records))
		for _, c := range trace.Comparisons(run.Setting.Disk, nil) {
			c.Match(c.Value)
		}
		for _, line := range trace.Way() {
			if line[0].File != "" || line[0].Code == "" {
				t.Errorf("the way has %+v", line[0])
			}
		}
	})
}
