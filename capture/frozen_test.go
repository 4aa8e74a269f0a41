package capture_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The files in testdata/format1 are never rewritten: every release must open them.
func TestFormat1(t *testing.T) {
	log, err := os.ReadFile("../testdata/format1/log.bin")
	if err != nil {
		t.Fatal(err)
	}
	calls, damage := decode(t, string(log))
	const stdin = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"echo ）\"x"}}` + "\n"
	var got strings.Builder
	for _, c := range calls {
		r := c.Result
		fmt.Fprintf(&got, "%.16q | %s %d %s %s unread %d | %q %q held %v\n", c.Command, r.Status, r.ExitCode, r.Signal, r.Interrupted, r.StdinUnread,
			c.Stdout.Data, c.Stderr.Data, c.Stdout.Held)
		if string(c.Stdin.Data) != stdin || !r.StdinClosed || c.Time.IsZero() || c.Context.Env["LANG"] != "C.UTF-8" || len(c.Context.EnvNames) == 0 {
			t.Errorf("call %s is not whole: %+v", c.ID, c)
		}
	}
	const want = `"cat >/dev/null; " | exited 2   unread 0 | "" "refused\n" held false
"printf '\x95\\%s'" | exited 0   unread 91 | "\x95\\%s" "" held false
"cat >/dev/null; " | exited 0   unread 0 | "late\n" "" held false
"sleep 0.1; kill " | signaled 0 SIGSEGV  unread 91 | "" "" held false
"no-such-hook" | not-started 0   unread 91 | "" "" held false
"sleep 0.2; trap " | unfinished 0  SIGTERM unread 0 | "" "" held false
`
	if got.String() != want || damage != nil {
		t.Errorf("damage %v, calls:\n%s", damage, &got)
	}
	if h := calls[0].Hook; h == nil || h.Matcher != "Bash" || h.Timeout.Seconds() != 5 || h.OnFailure != "block" || calls[0].Context.HostVersion != "2.1.328" {
		t.Errorf("the first call's entry = %+v", h)
	}
}
