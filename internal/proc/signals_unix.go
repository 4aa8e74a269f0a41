//go:build !windows

package proc

import (
	"os"
	"sync"
	"syscall"
	"time"

	"hookcap/internal/proc/early"
)

// witnessAfter is long enough that most hooks never pay for a witness, and far
// shorter than any timeout.
const witnessAfter = 50 * time.Millisecond

// Signals passes the signals sent to this process on to a child in the same group.
//
// A signal sent to the whole group has reached the child already, and a second
// one would run its handler twice. Nothing in a signal says how it was addressed,
// so a witness sits in the group: if it has died too, the signal was for all.
type Signals struct {
	incoming chan os.Signal
	seen     chan string // holds the name of the first

	mu      sync.Mutex
	witness *Process
	tether  *os.File // the witness ends when this is closed
	stopped bool
}

// CatchSignals starts to collect signals. Call it before starting the child, whose
// first act may be to signal its own group.
func CatchSignals() *Signals {
	return &Signals{incoming: early.Signals(), seen: make(chan string, 1)}
}

// PassTo sends each signal to child, then reports its name. It does not return.
func (s *Signals) PassTo(child *Process, report func(name string)) {
	// Each signal takes 0.1 ms to set up. Go survives these, so the child need not wait for them.
	early.Catch(s.incoming, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM)
	time.AfterFunc(witnessAfter, s.callWitness)
	for incoming := range s.incoming {
		sig, _ := incoming.(syscall.Signal)
		select {
		case s.seen <- signalName(sig):
		default:
		}
		if s.dismissWitness() == "" {
			child.signal(sig)
		} else if group, _ := syscall.Getpgid(child.pid); group == child.pid {
			// Programs such as timeout start a group. Without us that would be the one signalled.
			_ = syscall.Kill(-group, sig)
		}
		report(signalName(sig))
		s.callWitness()
	}
}

// signalLag is how long a signal that has ended the child may take to reach this process too.
const signalLag = 200 * time.Millisecond

// Stop removes the witness, which as an orphan would stay a zombie in most containers. It returns
// the name of a signal that came from outside, or "". The child can be gone before PassTo reports one.
func (s *Signals) Stop(child Exit) (signal string) {
	s.mu.Lock()
	s.stopped = true
	s.mu.Unlock()
	if signal = s.dismissWitness(); signal != "" && signal != "SIGKILL" {
		return signal
	}
	if len(s.seen) == 0 && child.Code != 128+int(syscall.SIGTERM) {
		return ""
	}
	select {
	case signal = <-s.seen:
		return signal
	case <-time.After(signalLag):
		return ""
	}
}

func (s *Signals) callWitness() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped || s.witness != nil {
		return
	}
	r, w, err := os.Pipe()
	if err != nil {
		return
	}
	defer r.Close()
	if s.witness, err = Start(Spec{Args: []string{"/bin/sh", "-c", "ulimit -c 0; read line"}, Files: [3]*os.File{r, r, r}}); err != nil {
		_ = w.Close()
	}
	s.tether = w
}

// dismissWitness returns the name of the signal that had reached the witness, or "".
func (s *Signals) dismissWitness() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.witness == nil {
		return ""
	}
	_ = s.tether.Close()
	exit := s.witness.Wait()
	s.witness = nil
	return exit.Signal
}
