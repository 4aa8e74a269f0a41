// Package logs keeps a rotating set of line-oriented files that many processes
// append to at once.
//
// A set is named by the path of its newest file. Beside it live the rotated
// parts, lock files, and a folder of lines that are waiting for the lock.
// A [Reader] presents them all as one stream, oldest first.
package logs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"gopkg.in/natefinch/lumberjack.v2"
)

// The limits of a [Writer] that sets none.
const (
	DefaultMaxSize  = 32 // MiB
	DefaultMaxFiles = 16
)

const (
	// A writer waits for the lock until the log has stopped growing for lockWait,
	// and no longer than busyWait.
	lockWait = 100 * time.Millisecond
	busyWait = time.Second
)

// A Writer appends to a set. It holds nothing open between writes. Any number
// of Writers may share a set, but each serves one goroutine at a time.
type Writer struct {
	Path     string
	MaxSize  int // of one file, in MiB
	MaxFiles int // the newest included

	left      int64  // the newest file's size after our last write
	whole     bool   // that write ended in a newline
	waited    int    // batches left in the waiting folder
	lastBatch string // the latest of them, unless it is known to be in the log
	stuckAt   int64  // the newest file's size when the lock was last found held
	dropped   bool   // a loss has been noted
}

// Write appends whole lines. It waits a second at most for other writers, and for
// the disk as long as that takes. A failure is also noted for [Drops].
func (w *Writer) Write(lines []byte) (int, error) {
	if err := w.write(lines); err != nil {
		return 0, err
	}
	return len(lines), nil
}

// write turns a panic into an error, so that it is noted like any other loss.
func (w *Writer) write(lines []byte) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("writing the log: %v", p)
		}
		if err != nil {
			w.noteDrop(causeOf(err))
		}
	}()
	lock, err := w.lock()
	if errors.Is(err, errLockHeld) {
		return w.leaveWaiting(lines)
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	err = w.adoptWaiting()
	if err == nil && w.stillWaiting() {
		return w.leaveWaiting(lines)
	}
	if err == nil {
		w.lastBatch, err = "", w.append(lines)
	}
	if err != nil && isError(err, errInUse) {
		// On Windows, an editor or a virus scanner that has the log open keeps it from rotating.
		return w.leaveWaiting(lines)
	}
	return err
}

var errLockHeld = errors.New("another process holds the log's lock")

func lockPath(path string) string { return path + ".lock" }

// lock waits for writers that are getting on, and only once for one that is stuck.
func (w *Writer) lock() (*flock.Flock, error) {
	for patience, deadline := time.Duration(0), time.Now().Add(busyWait); ; patience = lockWait {
		lock, err := acquire(lockPath(w.Path), patience)
		if !errors.Is(err, errLockHeld) {
			return lock, err
		}
		size := int64(-1)
		if info, err := os.Stat(w.Path); err == nil {
			size = info.Size()
		}
		stuck := size == w.stuckAt && (patience > 0 || w.lastBatch != "")
		if w.stuckAt = size; stuck || time.Now().After(deadline) {
			return nil, errLockHeld
		}
	}
}

// acquire locks a file, creating it and its folder if need be.
func acquire(path string, patience time.Duration) (*flock.Flock, error) {
	lock := flock.New(path)
	deadline := time.Now().Add(patience)
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 4*time.Millisecond) {
		locked, err := lock.TryLock()
		if errors.Is(err, fs.ErrNotExist) {
			if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
				locked, err = lock.TryLock()
			}
		}
		if locked || err != nil {
			return lock, err
		}
		if !time.Now().Before(deadline) {
			return nil, errLockHeld
		}
		time.Sleep(pause)
	}
}

// append writes lines under the lock, in as many files as they need.
func (w *Writer) append(lines []byte) error {
	maxSize := cmp.Or(w.MaxSize, DefaultMaxSize)
	limit := maxSize<<20 - 1
	for len(lines) > 0 {
		batch := lines
		if len(batch) > limit {
			if batch = batch[:bytes.LastIndexByte(batch[:limit], '\n')+1]; len(batch) == 0 {
				return fmt.Errorf("a line is longer than a log file of %d MiB", maxSize)
			}
		}
		lines = lines[len(batch):]
		if err := w.appendToOneFile(batch, maxSize); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) appendToOneFile(batch []byte, maxSize int) error {
	size, torn, err := w.inspect()
	if errors.Is(err, fs.ErrNotExist) {
		if parts, _ := rotatedParts(w.Path); w.left > 0 && len(parts) == 0 {
			w.noteDrop(deleted)
		}
	} else if err != nil {
		return err
	}
	if torn {
		// A writer died in mid-line. Ending its line keeps ours readable.
		batch = append([]byte{'\n'}, batch...)
	}
	if size+int64(len(batch)) >= int64(maxSize)<<20 {
		if err := rotate(w.Path); err != nil {
			return err
		}
		size = 0
		w.prune()
	}
	file, err := os.OpenFile(w.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(batch)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	w.whole, w.left = batch[len(batch)-1] == '\n', size+int64(len(batch))
	return nil
}

// rotators has one lumberjack.Logger for each path, because each starts a goroutine that never ends.
var rotators sync.Map

// rotate leaves pruning to the caller: lumberjack's own runs in a goroutine that a short-lived process outruns.
func rotate(path string) error {
	// Parts are named by the millisecond, and a namesake would be overwritten.
	time.Sleep(2 * time.Millisecond)
	known, _ := rotators.LoadOrStore(path, &lumberjack.Logger{Filename: path})
	rotator := known.(*lumberjack.Logger)
	return errors.Join(rotator.Rotate(), rotator.Close())
}

// inspect returns the newest file's size, and whether its last line lacks an end.
func (w *Writer) inspect() (size int64, torn bool, err error) {
	path := w.Path
	// lumberjack would rename away anything that it cannot append to.
	info, err := os.Stat(path)
	if err != nil {
		return 0, false, err
	}
	if !info.Mode().IsRegular() {
		return 0, false, fmt.Errorf("%s is not a regular file", path)
	}
	if w.whole && info.Size() == w.left && info.Mode().Perm()&0o200 != 0 {
		return w.left, false, nil // nobody has written since
	}
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return 0, false, err
	}
	defer f.Close()
	last := []byte{'\n'}
	if info.Size() > 0 {
		_, err = f.ReadAt(last, info.Size()-1)
	}
	return info.Size(), last[0] != '\n', err
}

func (w *Writer) prune() {
	parts, _ := rotatedParts(w.Path) // the next rotation tries again
	for _, part := range parts[:max(0, len(parts)+1-cmp.Or(w.MaxFiles, DefaultMaxFiles))] {
		_ = remove(part)
	}
}
