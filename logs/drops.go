package logs

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A Drop says that writers lost lines, and why.
type Drop struct {
	Reason string // a phrase, such as "the disk is full"
	Count  int    // at least this many Writers lost something
	Last   time.Time
}

// Drops returns the losses noted since the set was last removed.
func Drops(path string) []Drop {
	var drops []Drop
	for _, c := range causes {
		drop := Drop{Reason: c.reason}
		for _, note := range notePaths(path, c) {
			if info, err := os.Lstat(note); err == nil {
				drop.Count += max(1, int(info.Size()))
				if info.ModTime().After(drop.Last) {
					drop.Last = info.ModTime()
				}
			}
		}
		if drop.Count > 0 {
			drops = append(drops, drop)
		}
	}
	return drops
}

type cause struct{ name, reason string }

var (
	diskFull = cause{"full", "the disk is full"}
	readOnly = cause{"read-only", "the log or its folder is read-only"}
	lockHeld = cause{"lock", "another process held the log's lock for too long"}
	deleted  = cause{"deleted", "the log was deleted in the middle of a call"}
	stalled  = cause{"stalled", "the disk did not answer in time"}
	unusable = cause{"unusable", "the log could not be written"}

	causes = []cause{diskFull, readOnly, lockHeld, deleted, stalled, unusable}
)

// isError also compares text, because lumberjack flattens errors into it.
func isError(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool {
		return errors.Is(err, target) || strings.HasSuffix(err.Error(), target.Error())
	})
}

func causeOf(err error) cause {
	switch {
	case isError(err, errNoSpace, syscall.EDQUOT, syscall.EFBIG):
		return diskFull
	case isError(err, fs.ErrPermission, syscall.EROFS):
		return readOnly
	case isError(err, errLockHeld):
		return lockHeld
	}
	return unusable
}

// notePaths returns where a loss is noted: beside the log or, when that is the
// very place that cannot be written, in the temporary folder.
func notePaths(path string, c cause) [2]string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(path))
	return [2]string{
		path + ".dropped-" + c.name,
		filepath.Join(os.TempDir(), fmt.Sprintf("hookcap-%x.dropped-%s", sum.Sum64(), c.name)),
	}
}

func (w *Writer) noteDrop(c cause) {
	if w.dropped {
		return
	}
	w.dropped = true
	if notes := notePaths(w.Path, c); tally(notes[0]) != nil {
		_ = tally(notes[1]) // there is nowhere else to say it
	}
}

// NoteStall notes for [Drops] that lines were given up because the disk did not
// answer. It keeps away from the set's folder.
func NoteStall(path string) {
	_ = tally(notePaths(path, stalled)[1]) // there is nowhere else to say it
}

// tally counts in a file's length. A hole takes no space, so this works on a full disk.
func tally(note string) error {
	info, err := os.Lstat(note)
	if err == nil && !info.Mode().IsRegular() {
		return fs.ErrInvalid // someone else's link in a shared folder
	}
	flags, count := os.O_WRONLY|os.O_CREATE|os.O_EXCL, int64(1)
	if err == nil {
		flags, count = os.O_WRONLY, info.Size()+1
	}
	f, err := os.OpenFile(note, flags, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(f.Truncate(count), f.Close())
}
