package cli

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/export"
	"hookcap/internal/files"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
)

// writing is the flags of a command that may run hooks, and writes a capture.
type writing struct {
	running
	output string // "-" is stdout
}

func (w *writing) bind(cmd *cobra.Command, usage string) {
	w.running.bind(cmd)
	cmd.Flags().StringVarP(&w.output, "output", "o", "", usage+"; a file that exists is replaced")
}

// read returns the chosen calls, once it is clear that the output can be written.
func (w *writing) read(a *app, cmd *cobra.Command) ([]*diagnose.Analysis, error) {
	err := w.open(a, cmd, w.files)
	switch {
	case err != nil:
	case w.output == "":
		err = errors.New("name the file to write, as in: -o report.log")
	case w.output != "-":
		err = export.CheckFile(w.output, w.Source.Path, w.project.Log())
	}
	if err != nil {
		return nil, err
	}
	return w.chosen()
}

// messages returns where to talk to the user without mixing with the file.
func (w *writing) messages(a *app) *render.Page {
	if w.output == "-" {
		page := render.NewPage(a.out.Notes)
		page.Notes = a.out.Notes
		return page
	}
	return a.out
}

func (w *writing) write(a *app, content []byte) error {
	if w.output != "-" {
		if err := files.WritePrivate(w.output, bytes.NewReader(content)); err != nil {
			return fmt.Errorf("cannot write %s: %w; choose another -o", w.output, err)
		}
		return nil
	}
	if a.out.Width > 0 {
		content = []byte(phrase.Block(string(content)))
	}
	_, _ = a.out.Printer.Write(content) // Flush reports the error
	return a.out.Flush()
}
