//go:build unix

package logs_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"hookcap/logs"
)

func TestDiskThatAnswersLate(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for name, test := range map[string]struct {
		meanwhile, kept string
		drops           int
	}{
		"loses nothing":         {line(2, 3<<20), line(2, 3<<20), 0},
		"says what it did lose": {line(2, 5<<20), "", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := &logs.Writer{Path: newPath(t)}
			// Opening this batch hangs until its other end is opened.
			batch := filepath.Join(w.Path+".waiting", "1-1-1-1")
			if err := errors.Join(os.MkdirAll(filepath.Dir(batch), 0o700), syscall.Mkfifo(batch, 0o600)); err != nil {
				t.Fatal(err)
			}
			for _, lines := range []string{"first\n", test.meanwhile, "third\n"} {
				if _, err := w.Write([]byte(lines)); err == nil || len(logs.Drops(w.Path)) != 1 {
					t.Fatalf("a stalled write gave %v and drops %v", err, logs.Drops(w.Path))
				}
			}
			if err := os.WriteFile(batch, nil, 0o600); err != nil {
				t.Fatal(err)
			}
			want := "first\n" + test.kept + "third\n"
			for tries := 1; ; tries++ {
				want += "later\n"
				if _, err := w.Write([]byte("later\n")); err == nil {
					break
				} else if tries == 3000 {
					t.Fatal(err)
				}
				time.Sleep(10 * time.Millisecond)
			}
			if got := drain(t, logs.NewReader(w.Path)); got != want || len(logs.Drops(w.Path)) != test.drops {
				t.Errorf("read %d bytes, want %d; drops: %v", len(got), len(want), logs.Drops(w.Path))
			}
		})
	}
}
