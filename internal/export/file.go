package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/jsonstr"
	"hookcap/logs"
)

// A Log writes calls as an export, one at a time. Each says where it stands among them, so
// that a reader can tell when the file has been cut.
type Log struct {
	Calls int
	Size  int64

	out  io.Writer
	w    *capture.Writer
	held *capture.Call // until it is known whether another follows
}

// NewLog returns a Log that writes to out. The caller must call [Log.Close].
func NewLog(out io.Writer) *Log {
	l := &Log{out: out}
	l.w = capture.NewWriter(visible{l})
	return l
}

// Add adds a call.
func (l *Log) Add(c *diagnose.Analysis) error {
	err := l.release(true)
	l.held, l.Calls = c.Call, l.Calls+1
	if c.World != nil && c.World.EnvSums != "" { // they are of no use without the log's key
		call, world := *c.Call, *c.World
		world.EnvSums, call.World, l.held = "", &world, &call
	}
	return err
}

// Close writes the last call.
func (l *Log) Close() error { return l.release(false) }

func (l *Log) release(more bool) error {
	if l.held == nil {
		return nil
	}
	return l.w.WritePart(l.held, capture.Part{Number: l.Calls, More: more})
}

// visible escapes hidden characters on their way to the file, and counts the bytes.
type visible struct{ *Log }

func (v visible) Write(lines []byte) (int, error) {
	n, err := v.out.Write(jsonstr.Visible(lines))
	v.Size += int64(n)
	return len(lines), err
}

// Encode writes a few calls as an export.
func Encode(out io.Writer, calls ...*diagnose.Analysis) error {
	log := NewLog(out)
	for _, c := range calls {
		if err := log.Add(c); err != nil {
			return err
		}
	}
	return log.Close()
}

// CheckFile refuses, before any work is done, a file that cannot be written or that is
// one of the sources. The source "-" is stdin.
func CheckFile(path string, sources ...string) error {
	target, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("there is no folder %s; create it, or choose another -o", filepath.Dir(path))
		}
		return nil
	case err != nil:
		return err
	case !target.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; name one, or use -o - for stdout", path)
	}
	for _, source := range sources {
		parts, _ := logs.Parts(source) // what cannot be listed is not read either
		for _, part := range append(parts, source) {
			info, _ := os.Stat(part)
			if part == "-" {
				info, _ = os.Stdin.Stat()
			}
			if os.SameFile(info, target) {
				return fmt.Errorf("%s holds the captured calls, which would be lost; choose another -o", path)
			}
		}
	}
	return nil
}
