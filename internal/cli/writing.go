package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"hookcap/internal/export"
	"hookcap/internal/files"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
)

// writing is the flags of a command that may run hooks, and writes a capture.
type writing struct {
	running
	output string // "-" is stdout
}

func (w *writing) bind(a *app, cmd *cobra.Command, usage string) {
	w.running.bind(a, cmd)
	cmd.Flags().StringVarP(&w.output, "output", "o", "", usage+"; a file that exists is replaced")
}

// prepare opens the calls, and makes sure that the output can be written.
func (w *writing) prepare() error {
	switch err := w.open(); {
	case err != nil || w.output == "-":
		return err
	case w.output == "":
		return errors.New("name the file to write, as in: -o report.log")
	}
	return export.CheckFile(w.output, w.Source.Path, w.project.Log())
}

// messages returns where to talk to the user without mixing with the file.
func (w *writing) messages() *render.Page {
	if w.output == "-" {
		return w.out.Aside()
	}
	return w.out
}

// write gives fill the output. A file is replaced only if fill succeeds.
func (w *writing) write(fill func(io.Writer) error) error {
	if w.output == "-" {
		return cmp.Or(fill(screen{w.out.Printer}), w.out.Flush())
	}
	var failed error
	err := files.WritePrivate(w.output, func(file io.Writer) error {
		buffered := bufio.NewWriterSize(file, 64<<10)
		err := fill(buffered)
		if err := buffered.Flush(); err != nil {
			return err
		}
		failed = err
		return failed
	})
	if failed != nil || err == nil {
		return failed
	}
	return fmt.Errorf("cannot write %s: %w; choose another -o", w.output, err)
}

// writeFrom writes content that is ready, and returns its size.
func (w *writing) writeFrom(content io.WriterTo) (size int64, err error) {
	err = w.write(func(out io.Writer) (err error) {
		size, err = content.WriteTo(out)
		return err
	})
	return size, err
}

// A screen passes bytes on as they are, unless a terminal would obey them.
type screen struct{ *term.Printer }

func (s screen) Write(text []byte) (int, error) {
	if s.Width == 0 {
		return s.Printer.Write(text)
	}
	_, err := s.WriteString(phrase.Block(string(text)))
	return len(text), err
}
