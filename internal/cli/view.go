package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/files"
	"hookcap/internal/live"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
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
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.follow && o.output != "" {
				return errors.New("-o writes a file, and --follow serves the page; use one of them")
			}
			var err error
			if o.files = args; o.output == "" {
				err = o.open(a, cmd, args)
			} else {
				err = o.prepare(a, cmd)
			}
			if err != nil {
				return err
			}
			o.describe()
			if o.follow {
				return o.serve(a, cmd)
			}
			return o.save(a, cmd)
		},
	}
	o.selection.bind(cmd)
	o.page.bind(cmd, "draw what this Windows code page would do to each payload")
	flags := cmd.Flags()
	flags.StringVarP(&o.output, "output", "o", "", "write the page to `OUT`, and open nothing; - is stdout")
	flags.BoolVarP(&o.follow, "follow", "f", false, "serve the page to this machine, and add calls as they end")
	flags.BoolVar(&o.noOpen, "no-open", false, "say where the page is, and start no browser")
	return cmd
}

// noteGaps makes a page say why it may not have every call.
func (s *selection) noteGaps(timeline *render.Timeline) {
	if s.Filtered() {
		timeline.Note("Filters on the command line chose these actions. The capture may hold others.")
	}
	if s.Source.Own && len(logs.Drops(s.Source.Path)) > 0 {
		timeline.Note("Some calls could not be recorded; hookcap status says why.")
	}
}

// describe makes the page say where its calls are from, and whatever reading them has to pass over.
func (o *viewOptions) describe() {
	if o.timeline.Title = filepath.Base(o.Source.Path); o.Source.ProjectLog {
		o.timeline.Title = filepath.Base(o.project.Root)
	}
	o.noteGaps(&o.timeline)
	warn := o.Source.Warn
	o.Source.Warn = func(message string) {
		warn(message)
		o.timeline.Note(message)
	}
}

func (o *viewOptions) add(action diagnose.Action) error {
	calls := make([]render.Shown, len(action))
	for i, call := range action {
		calls[i] = render.Shown{Analysis: call, Found: o.Findings(call), Page: o.page.Page}
	}
	if o.Source.ProjectLog {
		return o.timeline.Add(calls, "")
	}
	return o.timeline.Add(calls, o.Source.Path)
}

func (o *viewOptions) save(a *app, cmd *cobra.Command) error {
	o.KeepScripts()
	if err := o.actions(cmd, o.add); err != nil {
		return err
	}
	named := o.output != ""
	if !named {
		o.output = o.project.Page()
		if err := os.MkdirAll(o.project.State, 0o700); err != nil {
			return fmt.Errorf("%w; name another place for the page with -o", err)
		}
	}
	size, err := o.writePage(a, &o.timeline)
	if err != nil {
		return err
	}
	say := o.messages(a)
	calls, _ := o.timeline.Calls()
	say.Wrote(o.output, calls, size)
	if calls == 0 {
		say.Notef("%v", o.errNone())
	}
	if !named {
		o.show(a, o.output, "open the file yourself")
	}
	return say.Flush()
}

func (o *viewOptions) show(a *app, path, instead string) {
	if o.noOpen {
		return
	}
	if err := live.Open(path); err != nil {
		a.out.Notef("no browser opened (%v); %s, or name one in BROWSER", err, instead)
	}
}

func (o *viewOptions) serve(a *app, cmd *cobra.Command) error {
	ctx, stop := interruptible(cmd)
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
		a.out.Linef("%s", server.URL())
		a.out.Notef("following %s; Ctrl-C stops", o.Source.Path)
		if o.noOpen {
			return nil
		}
		if err := files.WriteOwn(doorway, server.Doorway(), 0o600); err != nil {
			return err
		}
		o.show(a, doorway, "open the address yourself")
		return nil
	})
	o.KeepScripts()
	return o.FollowActions(ctx, 0, o.add, func() error {
		o.KeepScripts() // they may be edited from now on
		return start()
	})
}

// actions visits the chosen actions, and counts their calls on a terminal as it goes.
func (w *writing) actions(cmd *cobra.Command, visit func(diagnose.Action) error) error {
	return withProgress(cmd, func(ctx context.Context, progress *term.Progress) error {
		done := 0
		return w.Actions(func(action diagnose.Action) error {
			if done++; done%256 == 0 {
				progress.Say(phrase.Count(done, "action") + " read")
			}
			return cmp.Or(ctx.Err(), visit(action))
		})
	})
}

func (w *writing) writePage(a *app, timeline *render.Timeline) (size int64, err error) {
	if _, dropped := timeline.Calls(); dropped > 0 {
		a.out.Notef("the page has no room for the first %s; choose among them with filters such as --failed or --session", phrase.Count(dropped, "call"))
	}
	err = w.write(a, func(out io.Writer) (err error) {
		size, err = timeline.WriteTo(out)
		return err
	})
	return size, err
}
