//go:build !windows

// Package early catches the signals that would end the proxy, while other packages are still starting up.
//
// They must be caught before the hook starts, and Go takes a round trip between two threads for each. That is
// as long as the start-up of all other packages, so the two run side by side. Go starts a package as soon
// as those that it imports are ready, which is why this one imports so little.
package early

import (
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
)

// proxying reports whether this process is going to stand in front of a hook.
func proxying() bool {
	return len(os.Args) > 1 && os.Args[1] == "wrap" && !slices.Contains(os.Args, "--relay")
}

func init() {
	if proxying() {
		go Signals()
	}
}

// Signals returns the channel that the signals come to, once they are being caught.
var Signals = sync.OnceValue(func() chan os.Signal {
	incoming := make(chan os.Signal, 16)
	Catch(incoming, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT)
	return incoming
})

// Catch is like [signal.Notify]. It leaves an ignored signal ignored, since only then does a child inherit that.
func Catch(incoming chan<- os.Signal, signals ...os.Signal) {
	for _, sig := range signals {
		if !signal.Ignored(sig) {
			signal.Notify(incoming, sig)
		}
	}
}

// Release stops catching signals. It returns one that has come meanwhile, or nil.
func Release() os.Signal {
	if !proxying() {
		return nil
	}
	if signal.Stop(Signals()); len(Signals()) == 0 {
		return nil
	}
	return <-Signals()
}
