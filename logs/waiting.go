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

func leaveWaiting(path string, sequence int, lines []byte) error {
	batches, total := waitingBatches(path), len(lines)
	for _, batch := range batches {
		size, _ := strconv.Atoi(batch[strings.LastIndexByte(batch, '-')+1:])
		total += size
	}
	if total > maxWaitingBytes || len(batches) >= maxWaitingBatches {
		return errLockHeld
	}
	name := filepath.Join(waitingDir(path), fmt.Sprintf("%s-%d-%06d-%d", stamp(time.Now()), os.Getpid(), sequence, len(lines)))
	err := fs.ErrNotExist
	// The lock's holder removes the folder whenever it finds it empty.
	for try := 0; try < 10 && errors.Is(err, fs.ErrNotExist); try++ {
		_ = os.Mkdir(waitingDir(path), 0o700) // WriteFile reports what matters
		err = os.WriteFile(name+unfinishedSuffix, lines, 0o600)
	}
	if err != nil {
		_ = os.Remove(name + unfinishedSuffix)
		return err
	}
	return os.Rename(name+unfinishedSuffix, name)
}

// adoptWaiting moves batches into the log, and reports whether it moved all.
func (w *Writer) adoptWaiting() (all bool, err error) {
	start := time.Now()
	batches := waitingBatches(w.Path)
	for _, batch := range batches {
		// A hook is waiting for this writer, so a long queue is shared out.
		if time.Since(start) > lockWait {
			return false, nil
		}
		lines, err := os.ReadFile(batch)
		if err == nil {
			err = w.append(lines)
		}
		if err != nil {
			return false, err
		}
		_ = os.Remove(batch) // at worst it is repeated
	}
	if len(batches) > 0 {
		_ = os.Remove(waitingDir(w.Path))
	}
	return true, nil
}
