package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/logs"
)

// An outputFile is the -o flag of a command that writes a capture. "-" is stdout.
type outputFile struct{ path string }

func (o *outputFile) bind(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", usage+"; a file that exists is replaced")
}

// check refuses, before any work is done, a file that cannot or must not be written.
func (o *outputFile) check(s *selection) error {
	switch o.path {
	case "":
		return errors.New("name the file to write, as in: -o report.log")
	case "-":
		return nil
	}
	target, err := os.Stat(o.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(o.path)); err != nil {
			return fmt.Errorf("there is no folder %s; create it, or choose another -o", filepath.Dir(o.path))
		}
		return nil
	case err != nil:
		return err
	case !target.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; name one, or use -o - for stdout", o.path)
	}
	var sources []os.FileInfo
	for _, log := range []string{s.source.Path, s.project.Log()} {
		parts, _ := logs.Parts(log) // what cannot be listed is not read either
		for _, part := range append(parts, log) {
			info, _ := os.Stat(part)
			sources = append(sources, info)
		}
	}
	if s.source.Path == "-" {
		info, _ := os.Stdin.Stat()
		sources = append(sources, info)
	}
	for _, source := range sources {
		if os.SameFile(source, target) {
			return fmt.Errorf("%s holds the captured calls, which would be lost; choose another -o", o.path)
		}
	}
	return nil
}

// messages returns where to talk to the user without mixing with the file.
func (o *outputFile) messages(a *app) *term.Printer {
	if o.path == "-" {
		return a.errs
	}
	return a.out
}

func (o *outputFile) String() string {
	if o.path == "-" {
		return "stdout"
	}
	return phrase.Line(o.path)
}

// write replaces the file at once, with one that only the user can read.
func (o *outputFile) write(a *app, content []byte) error {
	if o.path == "-" {
		if a.out.Width > 0 {
			content = []byte(phrase.Block(string(content)))
		}
		_, _ = a.out.Write(content) // Flush reports the error
		return a.out.Flush()
	}
	path := o.path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	// atomic.WriteFile would keep the mode of the file that is there.
	temp, err := os.CreateTemp(filepath.Dir(path), ".hookcap-*")
	if err == nil {
		defer os.Remove(temp.Name()) // it is gone once it has replaced the file
		_, err = temp.Write(content)
		if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
			err = atomic.ReplaceFile(temp.Name(), path)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; choose another -o", o.path, err)
	}
	return nil
}

// encodeCalls returns calls in the log's format.
func encodeCalls(all ...*capture.Call) []byte {
	var log bytes.Buffer
	w := capture.NewWriter(&log)
	for _, c := range all {
		_ = w.WriteCall(c) // a bytes.Buffer cannot fail
	}
	return log.Bytes()
}
