package logs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"
)

// A Reader reads a set as one stream of lines, across rotations that happen
// meanwhile. io.EOF means that there is no more for now: reading may go on after
// it, to follow the set. A line that had to wait for the lock may come twice.
type Reader struct {
	path string

	file    *os.File // the part being read, or nil
	rotated string   // the path of that part, unless it is the newest
	passed  string   // the last rotated part that has been read

	skip     int64 // bytes to pass over in the next part opened
	skipping bool  // the rest of a line is being passed over
	midLine  bool

	waiting []string        // batches to read once the newest part is exhausted
	served  map[string]bool // waiting batches that have been read
	pending []byte          // read from memory before anything else
}

// unlinked stands for the path of a part that has been deleted. It sorts before any other.
const unlinked = "\x00"

// NewReader returns a Reader at the start of a set, which need not exist yet.
func NewReader(path string) *Reader { return &Reader{path: path} }

// NewTailReader returns a Reader at the first whole line of the set's last size
// bytes, and reports whether that is the start of the set.
func NewTailReader(path string, size int64) (r *Reader, whole bool) {
	r = NewReader(path)
	parts, _ := rotatedParts(path) // Read reports the error
	for i, part := range slices.Backward(append(parts, path)) {
		if info, err := os.Stat(part); err == nil {
			size -= info.Size()
		}
		if size < 0 {
			if r.skip = -size; i > 0 {
				r.passed = parts[i-1]
			}
			return r, false
		}
	}
	return r, true
}

// Close releases the open file.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	file := r.file
	r.file = nil
	return file.Close()
}

func (r *Reader) Read(p []byte) (int, error) {
	for len(p) > 0 {
		if len(r.pending) > 0 {
			n := copy(p, r.pending)
			r.pending = r.pending[n:]
			return n, nil
		}
		if n, err := r.readPart(p); n > 0 || !errors.Is(err, io.EOF) {
			return n, err
		}
		if err := r.advance(); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

func (r *Reader) readPart(p []byte) (int, error) {
	for r.file != nil {
		n, err := r.file.Read(p)
		if r.skipping {
			_, rest, found := bytes.Cut(p[:n], []byte{'\n'})
			n, r.skipping = copy(p, rest), !found
		}
		if n > 0 {
			r.midLine = p[n-1] != '\n'
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
	return 0, io.EOF
}

// advance finds what comes after the end of the open part.
func (r *Reader) advance() error {
	if r.rotated != "" {
		r.endLine()
		r.passed, r.rotated = max(r.passed, r.rotated), ""
		return r.Close()
	}
	// Batches are listed before the last look at the log: any that the list lacks
	// are then either in the log or newer than all that are listed.
	if len(r.waiting) == 0 {
		r.listWaiting()
	}
	if r.file == nil {
		if err := r.openNext(); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return r.loadWaiting()
	}
	if r.midLine {
		r.awaitWriter()
	}
	// The batch is read before that look too, in case a writer adopts it meanwhile.
	batch := r.peekWaiting()
	if moved, err := r.catchUp(); moved || err != nil {
		return err
	}
	if r.endLine() {
		return nil
	}
	return r.serve(batch)
}

// catchUp reports whether the newest part has grown or been replaced.
func (r *Reader) catchUp() (bool, error) {
	current, gone := os.Stat(r.path)
	open, err := r.file.Stat()
	if err != nil {
		return false, err
	}
	if gone == nil && os.SameFile(open, current) {
		offset, err := r.file.Seek(0, io.SeekCurrent)
		if offset > open.Size() { // emptied by hand
			_, err = r.file.Seek(0, io.SeekStart)
		}
		return offset != open.Size(), err
	}
	// Nobody writes to it any more. Read it to its end, under its new name if it has one.
	parts, err := rotatedParts(r.path)
	r.rotated = unlinked
	for _, part := range parts {
		if info, err := os.Stat(part); err == nil && os.SameFile(open, info) {
			r.rotated = part
		}
	}
	return true, err
}

// openNext opens the oldest part that has not been read.
func (r *Reader) openNext() error {
	for {
		// The newest is opened first: if no rotated part is unread after that, none was missed.
		file, openErr := openShared(r.path)
		parts, _ := rotatedParts(r.path) // a file may be readable in a folder that is not
		if i := slices.IndexFunc(parts, func(part string) bool { return part > r.passed }); i >= 0 {
			if openErr == nil {
				_ = file.Close()
			}
			if file, openErr = openShared(parts[i]); errors.Is(openErr, fs.ErrNotExist) {
				r.passed = parts[i] // pruned
				continue
			}
			r.rotated = parts[i]
		}
		if openErr != nil {
			return openErr
		}
		if r.file = file; r.skip == 0 {
			return nil
		}
		_, err := file.Seek(r.skip-1, io.SeekStart)
		r.skip, r.skipping = 0, true
		return err
	}
}

// awaitWriter lets a write that is under way finish, so that only a line whose
// writer died is taken as torn.
func (r *Reader) awaitWriter() {
	if _, err := os.Stat(lockPath(r.path)); err != nil {
		return
	}
	if lock, err := acquire(lockPath(r.path), time.Second); err == nil {
		_ = lock.Close()
	}
}

// endLine ends a line that its writer did not, and reports whether there was one.
func (r *Reader) endLine() bool {
	torn := r.midLine
	if r.midLine, r.skipping = false, false; torn {
		r.pending = []byte{'\n'}
	}
	return torn
}

func (r *Reader) listWaiting() {
	served := map[string]bool{}
	for _, batch := range waitingBatches(r.path) {
		if served[batch] = r.served[batch]; !served[batch] {
			r.waiting = append(r.waiting, batch)
		}
	}
	r.served = served
}

// peekWaiting returns the first listed batch, or nil if it has been adopted.
func (r *Reader) peekWaiting() []byte {
	if len(r.waiting) == 0 {
		return nil
	}
	batch, _ := os.ReadFile(r.waiting[0])
	return batch
}

func (r *Reader) loadWaiting() error { return r.serve(r.peekWaiting()) }

func (r *Reader) serve(batch []byte) error {
	if len(r.waiting) == 0 {
		return io.EOF
	}
	r.pending, r.served[r.waiting[0]], r.waiting = batch, true, r.waiting[1:]
	return nil
}
