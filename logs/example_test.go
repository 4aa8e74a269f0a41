package logs_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"hookcap/logs"
)

// Any number of processes may write to a set, and a Reader sees all its files as one.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "log.bin")

	for _, line := range []string{"one\n", "two\n"} {
		if _, err := io.WriteString(&logs.Writer{Path: path}, line); err != nil {
			panic(err)
		}
	}

	r := logs.NewReader(path)
	defer r.Close()
	all, err := io.ReadAll(r)
	fmt.Printf("%q %v\n", all, err)
	// Output: "one\ntwo\n" <nil>
}
