package render

import (
	"path/filepath"

	"hookcap/internal/agent/agents"
	"hookcap/internal/files"
	"hookcap/internal/render/term"
)

// A ciOutput is the Output of a format for CI. It writes nothing for a command that has
// stopped before its diagnosis: an empty document would read as a pass.
type ciOutput struct {
	*term.Printer
	write func(ciOutput, Diagnosis) error
	root  string // the top of the checkout, from which CI systems count paths
}

func ciFormat(name string, write func(ciOutput, Diagnosis) error) Format {
	return Format{name, func(p *term.Printer) Output {
		project, _ := agents.Project(".") // without one, paths stay whole
		return ciOutput{p, write, project.Root}
	}}
}

func (out ciOutput) Write(r Report) error {
	if d, ok := r.(Diagnosis); ok {
		return out.write(out, d)
	}
	return nil
}

// path returns a file's path from the top of the checkout, with slashes. Any other stays whole.
func (out ciOutput) path(file string) string {
	if file == "" {
		return ""
	}
	whole, _ := filepath.Abs(file)
	for _, spelling := range []string{whole, files.FollowLinks(whole)} {
		if path, inside := files.Below(out.root, spelling); inside {
			return filepath.ToSlash(path)
		}
	}
	return filepath.ToSlash(file)
}
