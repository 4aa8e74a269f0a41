package proxy_test

import (
	"os"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

// The test is a child that falls silent, and a scribe that is slower still.
func TestRelayForwardsAtOnceAndRecordsAfterTheScribe(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	scribeAlive, scribe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer scribeAlive.Close()
	relay := a.Command(sandbox.Binary(t), "wrap", "--log", a.log, "--relay", "stdout", "1", "6")
	relay.Stderr = scribeAlive
	child, _ := relay.StdinPipe()
	host, _ := relay.StdoutPipe()
	if _, err := child.Write([]byte("late\n")); err != nil {
		t.Fatal(err)
	}
	if err := relay.Start(); err != nil {
		t.Fatal(err)
	}
	forwarded := readLine(host)
	time.Sleep(3 * capture.HeldAfter)
	_ = child.Close()
	forwarded += readAll(host)

	earlier := &capture.Call{ID: "1", Stdout: capture.Stream{Data: []byte("early\n"), Size: 6, Held: true}}
	lines := capture.NewWriter(&logs.Writer{Path: a.log})
	lines.Start(earlier)
	lines.Chunk(earlier, capture.Stdout, 0, earlier.Stdout.Data)
	earlier.Result.Status = capture.Exited
	lines.End(earlier)
	if err := lines.Flush(); err != nil {
		t.Fatal(err)
	}
	_ = scribe.Close()
	_ = relay.Wait()
	if s := a.onlyCall().Stdout; forwarded != "late\n" || string(s.Data) != "early\nlate\n" || !s.Held {
		t.Errorf("forwarded %q, and recorded %q, held: %v", forwarded, s.Data, s.Held)
	}
}
