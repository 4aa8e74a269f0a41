package replay

import (
	"bytes"

	"hookcap/capture"
)

// A Difference says in which ways two runs of a call differ.
type Difference struct {
	Result, Stdout, Stderr bool
}

// Any reports whether the runs differ at all.
func (d Difference) Any() bool { return d != Difference{} }

// Compare compares how two runs ended and what they wrote.
//
// Two runs that were both stopped from outside count as the same, since their
// status and output depend on the moment. Of a stream that was not kept whole,
// the size and the part that both hold are compared.
func Compare(a, b *capture.Call) Difference {
	if Stopped(a) && Stopped(b) {
		return Difference{}
	}
	x, y := a.Result, b.Result
	return Difference{
		Result: Stopped(a) != Stopped(b) || x.Status != y.Status || x.ExitCode != y.ExitCode || x.Signal != y.Signal,
		Stdout: differ(a.Stdout, b.Stdout),
		Stderr: differ(a.Stderr, b.Stderr),
	}
}

// Stopped reports whether a call was cut short from outside, as at a timeout.
func Stopped(c *capture.Call) bool {
	return c.Result.Status == capture.Unfinished || c.Result.Interrupted != ""
}

func differ(a, b capture.Stream) bool {
	if a.Whole() && b.Whole() {
		return !bytes.Equal(a.Data, b.Data)
	}
	common := min(len(a.Data), len(b.Data))
	return a.Size != b.Size || !bytes.Equal(a.Data[:common], b.Data[:common])
}
