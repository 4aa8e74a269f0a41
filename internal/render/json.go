package render

import "hookcap/internal/render/term"

// JSON is the format for scripts. It has one object on each line.
func JSON() Format { return Format{"json", func(p *term.Printer) Output { return jsonLines{p} }} }

type jsonLines struct{ *term.Printer }

func (j jsonLines) Write(r Report) error {
	for _, row := range r.Rows() {
		if err := j.JSON(row); err != nil {
			return err
		}
	}
	return nil
}
