package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

// interruptible returns a context that ends at Ctrl-C, which does not reach hooks
// in process groups of their own.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// withProgress does work until it is interrupted, and draws its progress.
func withProgress(work func(context.Context, *term.Progress) error) error {
	ctx, stop := interruptible()
	defer stop()
	progress := term.NewProgress()
	defer progress.Clear()
	err := work(ctx, progress)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}

// counted visits each item, and counts them on a terminal as it goes, as in "512 calls read".
// With no verb it draws nothing, for when the visitor writes to that terminal.
func counted[T any](each func(func(T) error) error, noun, verb string, visit func(T) error) (done int, err error) {
	err = withProgress(func(ctx context.Context, progress *term.Progress) error {
		return each(func(item T) error {
			if done++; verb != "" && done%256 == 0 {
				progress.Say(phrase.Count(done, noun) + " " + verb)
			}
			return cmp.Or(ctx.Err(), visit(item))
		})
	})
	return done, err
}
