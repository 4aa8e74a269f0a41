package logs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A writer that cannot get the lock leaves its batch in a folder beside the log.
// The next one to hold the lock moves the batches into the log, in order, before
// it writes its own. If it dies between copying and deleting, a batch is repeated.

const (
	maxWaitingBytes   = 256 << 20
	maxWaitingBatches = 8192
	unfinishedSuffix  = ".tmp"

	// A writer checks the limits once in this many batches: listing the folder
	// for each would slow a crowd down the more, the further it is behind.
	recountEvery = 32
)

func waitingDir(path string) string { return path + ".waiting" }

// Waiting returns the number of batches that are beside the log because its lock
// was held. They are not lost: a [Reader] includes them.
func Waiting(path string) int { return len(waitingBatches(path)) }

// waitingBatches returns the paths of the complete batches, oldest first.
func waitingBatches(path string) []string {
	start := time.Now()
	entries, _ := os.ReadDir(waitingDir(path)) // usually there is no such folder
	end := time.Now()
	var batches []string
	for _, entry := range entries {
		// A batch made during the listing may be seen when the one before it is not.
		name := entry.Name()
		meanwhile := name > stamp(start.Add(1)) && name < stamp(end.Add(1))
		if !meanwhile && !strings.HasSuffix(name, unfinishedSuffix) {
			batches = append(batches, filepath.Join(waitingDir(path), name))
		}
	}
	return batches
}

func stamp(t time.Time) string { return fmt.Sprintf("%020d", t.UnixNano()) }

func fitsInWaiting(path string, lines []byte) bool {
	batches, total := waitingBatches(path), len(lines)
	for _, batch := range batches {
		size, _ := strconv.Atoi(batch[strings.LastIndexByte(batch, '-')+1:])
		total += size
	}
	return total <= maxWaitingBytes && len(batches) < maxWaitingBatches
}

func (w *Writer) leaveWaiting(lines []byte) error {
	path := w.Path
	if w.waited%recountEvery == 0 && !fitsInWaiting(path, lines) {
		return errLockHeld
	}
	w.waited++
	name := filepath.Join(waitingDir(path), fmt.Sprintf("%s-%d-%06d-%d", stamp(time.Now()), os.Getpid(), w.waited, len(lines)))
	// The folder stays once it is made: removing it would race with this.
	_ = os.Mkdir(waitingDir(path), 0o700) // WriteFile reports what matters
	err := os.WriteFile(name+unfinishedSuffix, lines, 0o600)
	if err == nil {
		err = os.Rename(name+unfinishedSuffix, name)
	}
	if err != nil {
		_ = os.Remove(name + unfinishedSuffix)
		return err
	}
	w.lastBatch = name
	return nil
}

// adoptWaiting moves batches into the log, oldest first, for as long as it can.
func (w *Writer) adoptWaiting() error {
	start := time.Now()
	for _, batch := range waitingBatches(w.Path) {
		// On Windows a batch cannot be opened while its writer is still renaming it.
		lines, unready := os.ReadFile(batch)
		if unready != nil {
			break
		}
		if err := w.append(lines); err != nil {
			return err
		}
		_ = os.Remove(batch) // at worst it is repeated
		// A hook is waiting for this writer, so a long queue is shared out. The clock
		// is read last, or on a slow disk the queue would never shrink.
		if time.Since(start) > lockWait {
			break
		}
	}
	return nil //nolint:nilerr // an unready batch is left for the next writer
}

// getInLine keeps our lines behind all batches that are waiting now: another
// process may have left the earlier lines of the same call there.
func (w *Writer) getInLine() {
	if batches := waitingBatches(w.Path); len(batches) > 0 {
		w.lastBatch = batches[len(batches)-1]
	}
}

// stillWaiting reports whether lines of our own are not in the log yet. Later ones must stay behind them.
func (w *Writer) stillWaiting() bool {
	if w.lastBatch == "" {
		return false
	}
	_, err := os.Lstat(w.lastBatch)
	return !errors.Is(err, fs.ErrNotExist)
}
