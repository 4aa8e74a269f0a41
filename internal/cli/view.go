package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/files"
	"hookcap/internal/live"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
	"hookcap/logs"
)

type viewOptions struct {
	writing
	page           pageFlag
	follow, noOpen bool
	timeline       render.Timeline
}

func newViewCommand(a *app) *cobra.Command {
	var o viewOptions
	cmd := &cobra.Command{
		Use:   "view [FILE]",
		Short: "See the captured calls on a page in the browser",
		Long: `See the captured calls on one page: what the agent did, which hooks it waited
for, and each call's verdict, findings and streams. The page is one file, which
fetches nothing. It is not masked; for a bug report use export -o report.html.`,
		Example: `  hookcap view
  hookcap view --follow
  hookcap view report.log --codepage cp932 -o report.html`,
		RunE: body(o.run),
	}
	o.selection.bind(a, cmd)
	o.page.bind(cmd, "draw what this Windows code page would do to each payload")
	flags := cmd.Flags()
	flags.StringVarP(&o.output, "output", "o", "", "write the page to `OUT`, and open nothing; - is stdout")
	flags.BoolVarP(&o.follow, "follow", "f", false, "serve the page to this machine, and add calls as they end")
	flags.BoolVar(&o.noOpen, "no-open", false, "say where the page is, and start no browser")
	return cmd
}

func (o *viewOptions) run() error {
	prepare := o.open
	if o.output != "" && o.follow {
		return errors.New("-o writes a file, and --follow serves the page; use one of them")
	} else if o.output != "" {
		prepare = o.prepare
	}
	if err := prepare(); err != nil {
		return err
	}
	if o.timeline.Title = filepath.Base(o.Source.Path); o.Source.ProjectLog {
		o.timeline.Title = filepath.Base(o.project.Root)
	}
	o.noteGaps(&o.timeline, "")
	o.KeepScripts()
	if o.follow {
		return o.serve()
	}
	return o.save()
}

func (o *viewOptions) add(action diagnose.Action) error {
	calls := make([]render.Shown, len(action))
	for i, call := range action {
		calls[i] = o.shown(call, o.page)
	}
	if o.Source.ProjectLog {
		return o.timeline.Add(calls, "")
	}
	return o.timeline.Add(calls, o.Source.Path)
}

func (o *viewOptions) save() error {
	if _, err := counted(o.Actions, "action", "read", o.add); err != nil {
		return err
	}
	named := o.output != ""
	if !named {
		o.output = o.project.Page()
		if err := os.MkdirAll(o.project.State, 0o700); err != nil {
			return fmt.Errorf("%w; name another place for the page with -o", err)
		}
	}
	calls, size, err := o.writePage(&o.timeline)
	if err != nil {
		return err
	}
	say := o.messages()
	if say.Wrote(o.output, calls, size); calls == 0 {
		say.Notef("%v", o.errNone())
	}
	if !named {
		o.show(o.output, "open the file yourself")
	}
	if name := filepath.Base(o.output); calls > 0 && name != "-" {
		o.carryOn("write a page that has private text masked, for a bug report", "export", "-o", "masked-"+strings.TrimSuffix(name, filepath.Ext(name))+".html")
	}
	return say.Flush()
}

func (o *viewOptions) show(path, instead string) {
	if o.noOpen {
		return
	}
	if err := live.Open(path); err != nil {
		o.out.Notef("no browser opened (%v); %s, or name one in BROWSER", err, instead)
	}
}

func (o *viewOptions) serve() error {
	ctx, stop := interruptible()
	defer stop()
	o.timeline.Live = true
	doorway := o.project.Page() + ".live.html"
	defer os.Remove(doorway)
	// The first page is served once the log has been read, so that it can open on what went wrong.
	start := sync.OnceValue(func() error {
		server, err := live.Listen()
		if err != nil {
			return fmt.Errorf("cannot serve the page: %w; leave out --follow to get it as a file", err)
		}
		go server.Serve(ctx, &o.timeline)
		o.out.Linef("%s", server.URL())
		o.out.Notef("following %s; Ctrl-C stops", o.Source.Path)
		if o.noOpen {
			return nil
		}
		if err := files.WriteOwn(doorway, server.Doorway(), 0o600); err != nil {
			return err
		}
		o.show(doorway, "open the address yourself")
		return nil
	})
	return o.FollowActions(ctx, 0, o.add, func() error {
		o.KeepScripts() // they may be edited from now on
		return start()
	})
}

// noteGaps makes a page say why it may not have every call. If there is a stand-in,
// the page has that in place of each warning about what reading has to pass over.
func (s *selection) noteGaps(timeline *render.Timeline, standIn string) {
	if timeline.Filtered = s.Filtered(); timeline.Filtered {
		timeline.Note("Filters on the command line chose these actions. The capture may hold others.")
	}
	if s.Source.Own && len(logs.Drops(s.Source.Path)) > 0 {
		timeline.Note("Some calls could not be recorded; hookcap status says why.")
	}
	s.Source.Warn = func(message string) {
		s.out.Note(message)
		timeline.Note(cmp.Or(standIn, message))
	}
}

func (w *writing) writePage(timeline *render.Timeline) (calls int, size int64, err error) {
	calls, dropped := timeline.Calls()
	if dropped > 0 {
		w.out.Notef("the page has no room for the first %s; choose among them with filters such as --failed or --session", phrase.Count(dropped, "call"))
	}
	size, err = w.writeFrom(timeline)
	return calls, size, err
}
