package bench

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"
	"time"

	"hookcap/internal/proc"
	"hookcap/internal/testkit/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// A runner is one command in a race.
type runner struct {
	name  string
	argv  []string
	stdin []byte
}

// race runs the commands in shuffled turns, so that a change of load hits all alike, and
// prints each one's medians beside those of the runner named base. On a busy machine
// the CPU time, which includes the children's, is the steadier of the two.
func race(b *testing.B, box *sandbox.Box, title, base string, rounds int, runners ...runner) {
	b.Helper()
	wall, cpu, random := samples{}, samples{}, rand.New(rand.NewPCG(1, 2))
	for range rounds {
		for _, i := range random.Perm(len(runners)) {
			r := runners[i]
			cmd := box.Command(r.argv[0], r.argv[1:]...)
			wall[r.name] = append(wall[r.name], timeOnSockets(b, cmd, r.stdin))
			cpu[r.name] = append(cpu[r.name], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
	}
	fmt.Printf("\n%s (medians of %d; ratios to %q)\n", title, rounds, base)
	for _, r := range runners {
		fmt.Printf("  %-28s wall %s   CPU %s\n", r.name, wall.beside(r.name, base), cpu.beside(r.name, base))
	}
}

// samples holds the times of each runner, by name.
type samples map[string][]time.Duration

func (s samples) median(name string) float64 {
	return slices.Sorted(slices.Values(s[name]))[len(s[name])/2].Seconds() * 1000
}

func (s samples) beside(name, base string) string {
	return fmt.Sprintf("%9.2f ms %6.2f x", s.median(name), s.median(name)/s.median(base))
}

// timeOnSockets runs a command as Claude Code does: until it has exited and its outputs have ended.
func timeOnSockets(b *testing.B, cmd *exec.Cmd, stdin []byte) time.Duration {
	b.Helper()
	var links [3]*proc.Link
	for i := range links {
		link, err := proc.NewLink(true, i == 0)
		if err != nil {
			b.Fatal(err)
		}
		links[i] = link
		defer link.Close()
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = links[0].Far, links[1].Far, links[2].Far
	start := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	for _, link := range links {
		_ = link.Far.Close()
	}
	_, _ = links[0].Write(stdin)
	_ = links[0].Close()
	_, _ = io.Copy(io.Discard, links[1])
	complaint, _ := io.ReadAll(links[2])
	if err := cmd.Wait(); err != nil || len(complaint) > 0 {
		b.Fatalf("%s: %v: %s", cmd, err, complaint)
	}
	return time.Since(start)
}
