package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/render"
)

func (o *exportOptions) html() bool {
	ext := strings.ToLower(filepath.Ext(o.output))
	return ext == ".html" || ext == ".htm"
}

// writeHTML writes the page of hookcap view. All that it says comes from the masked calls, and nothing from this machine's files.
func (o *exportOptions) writeHTML(a *app, cmd *cobra.Command) (calls int, size int64, err error) {
	timeline := &render.Timeline{Title: "bug report", Masked: !o.noRedact}
	o.noteGaps(timeline)
	warn := o.Source.Warn
	o.Source.Warn = func(message string) {
		warn(message) // it names the user's files
		timeline.Note("hookcap had to pass over a part of the capture, so calls may be missing.")
	}
	var plain, masked []*diagnose.Analysis // to verify
	err = o.actions(cmd, func(action diagnose.Action) error {
		shown := make([]render.Shown, len(action))
		for i, call := range action {
			hidden := o.mask(call)
			if shown[i] = (render.Shown{Analysis: hidden, Found: hidden.Findings(), Page: o.page.Page}); o.verify {
				plain, masked = append(plain, call), append(masked, hidden)
			}
		}
		return timeline.Add(shown, "")
	})
	if calls, _ = timeline.Calls(); err == nil && calls == 0 {
		err = o.errNone()
	}
	if err == nil && o.verify {
		err = o.check(a, cmd, plain, masked)
	}
	if err != nil {
		return 0, 0, err
	}
	size, err = o.writePage(a, timeline)
	return calls, size, err
}
