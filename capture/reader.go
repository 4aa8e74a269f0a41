package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// maxLine bounds the memory that one line may take. A Writer's lines are far shorter.
const maxLine = 8 << 20

// A LineError reports a line that a [Reader] has passed over. It costs only that
// line: reading may go on.
type LineError struct {
	Line int // counted from 1, at the start of the Reader's input
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// A Reader assembles calls from the lines of a log, in bounded memory.
//
// Calls come in the order in which they started. The exception is a call that is
// still open when about two thousand later ones, or 16 MiB of them, have ended:
// it comes when it ends. Repeated lines, and lines of unknown types, are ignored.
type Reader struct {
	in       *bufio.Reader
	partial  []byte // the line so far, when it spans reads
	overlong bool
	number   int
	line     line
	calls    assembler

	abandoned func(*Call) bool
	exhausted bool // the input has just given io.EOF
}

// NewReader returns a Reader of the log in r.
func NewReader(r io.Reader) *Reader {
	return &Reader{in: bufio.NewReaderSize(r, 128<<10), calls: assembler{open: map[string]*openCall{}}}
}

// Follow makes the Reader treat the end of its input as a pause: Next returns
// io.EOF, and may be called again later. Calls that are open at that point are
// held back, until they end or abandoned says that nothing more will come of them.
func (r *Reader) Follow(abandoned func(*Call) bool) { r.abandoned = abandoned }

// Next returns the next call, a [*LineError], io.EOF, or the input's own error.
func (r *Reader) Next() (*Call, error) {
	for {
		if call := r.calls.next(); call != nil {
			return call, nil
		}
		if r.exhausted {
			r.exhausted = false
			return nil, io.EOF
		}
		raw, err := r.readLine()
		switch {
		case errors.Is(err, io.EOF):
			r.exhausted = true
			r.calls.settle(r.abandoned)
		case err != nil:
			return nil, err
		case len(raw) > 0:
			if err := r.line.decode(raw); err != nil {
				return nil, &LineError{r.number, err}
			}
			r.calls.add(&r.line)
		}
	}
}

// readLine returns the next line without the space and byte order marks around it.
func (r *Reader) readLine() ([]byte, error) {
	for {
		raw, err := r.in.ReadSlice('\n')
		if err != nil || len(r.partial) > 0 {
			if r.overlong = r.overlong || len(r.partial)+len(raw) > maxLine; !r.overlong {
				r.partial = append(r.partial, raw...)
			}
			raw = r.partial
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		unterminated := errors.Is(err, io.EOF) && len(raw) > 0 && r.abandoned == nil
		if err != nil && !unterminated {
			return nil, err
		}
		r.number++
		if r.partial = r.partial[:0]; r.overlong {
			r.overlong = false
			return nil, &LineError{r.number, fmt.Errorf("it is longer than the limit of %d MiB", maxLine>>20)}
		}
		return bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff"))), nil
	}
}
