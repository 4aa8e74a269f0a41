package render

import (
	"path/filepath"
	"strings"
	"sync"

	"hookcap/internal/agent/agents"
	"hookcap/internal/files"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

// A ciOutput is the Output of a format for CI. It gathers the findings, and writes them at the end.
type ciOutput struct {
	*term.Printer
	reports []Diagnosis
	write   func(*ciOutput) error
	// root is the top of the checkout, from which CI systems count paths.
	root func() string
}

func ciFormat(name string, write func(*ciOutput) error) Format {
	return Format{name, func(p *term.Printer) Output {
		return &ciOutput{Printer: p, write: write, root: sync.OnceValue(func() string {
			project, _ := agents.Project(".") // without one, paths stay whole
			return project.Root
		})}
	}}
}

func (d *ciOutput) Write(r Report) error {
	if diagnosis, ok := r.(Diagnosis); ok {
		d.reports = append(d.reports, diagnosis)
	}
	return nil
}

// Flush writes nothing for a command that has stopped before its diagnosis: an empty document would read as a pass.
func (d *ciOutput) Flush() error {
	if d.reports != nil {
		if err := d.write(d); err != nil {
			return err
		}
	}
	d.reports = nil
	return d.Printer.Flush()
}

func (d *ciOutput) findings() (all []finding.Finding) {
	for _, r := range d.reports {
		all = append(all, r.Findings()...)
	}
	return all
}

// path returns a file's path from the top of the checkout, with slashes. Any other stays whole.
func (d *ciOutput) path(file string) string {
	if file == "" {
		return ""
	}
	whole, _ := filepath.Abs(file)
	for _, spelling := range []string{whole, files.FollowLinks(whole)} {
		if path, inside := files.Below(d.root(), spelling); inside {
			return filepath.ToSlash(path)
		}
	}
	return filepath.ToSlash(file)
}

// details returns a finding as plain text: its message, and what the text format has below that.
func details(f finding.Finding) string {
	var text strings.Builder
	page := NewPage(term.NewPrinter(&text))
	page.Finding(f)
	_ = page.Flush() // a Builder takes all
	_, rest, _ := strings.Cut(text.String(), "\n")
	return strings.TrimSuffix(phrase.Line(message(f))+"\n"+rest, "\n")
}
