package export

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/logs"
)

// Encode returns calls in the log's format.
func Encode(calls ...*diagnose.Analysis) []byte {
	var log bytes.Buffer
	w := capture.NewWriter(&log)
	for _, c := range calls {
		_ = w.WriteCall(c.Call) // a bytes.Buffer cannot fail
	}
	return log.Bytes()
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
