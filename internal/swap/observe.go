package swap

import (
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// An observer's command says what was made for it, so that nothing is left when it comes out.
const (
	madeEvent = ", in its own list"
	madeHooks = ", in its own settings"
)

// addObservers gives each of some events a hook that does nothing, after those that it has.
func addObservers(content []byte, events []string) ([]byte, error) {
	remark := madeEvent
	for i, event := range events {
		root, err := settings.ParseJSON(content)
		if err != nil {
			return nil, err
		}
		if i == 0 && root.Get("hooks") == nil {
			remark = madeHooks
		}
		switch hooks, list := root.Get("hooks"), root.Get("hooks", event); {
		case list == nil && (hooks == nil || hooks.Is(settings.Object)):
			content = settings.Apply(content, root.Put(content, "["+agent.ObserverGroup(remark)+"]", "hooks", event))
		case list.Is(settings.Array):
			content = settings.Apply(content, list.Append(content, agent.ObserverGroup("")))
		}
	}
	return content, nil
}

// removeObservers takes them out again, one at a time and the last first, as they went in.
func removeObservers(content []byte) ([]byte, error) {
	for {
		root, err := settings.ParseJSON(content)
		if err != nil {
			return nil, err
		}
		n := lastObserver(root.Get("hooks"))
		if n == nil {
			return content, nil
		}
		content = settings.Apply(content, settings.RemoveMember(content, n))
	}
}

// lastObserver returns an observer with all that was made for it and holds nothing else, or nil.
func lastObserver(hooks *settings.Node) *settings.Node {
	for _, list := range slices.Backward(hooks.Members()) {
		for _, group := range list.Items() {
			for _, entry := range group.Get("hooks").Items() {
				switch command := entry.Get("command").Str(); {
				case !wrapped.IsObserver(command):
				case len(group.Get("hooks").Items()) > 1:
					return entry
				case len(list.Items()) > 1 || command == wrapped.Observer:
					return group
				case len(hooks.Members()) > 1 || !strings.HasSuffix(command, madeHooks):
					return list
				default:
					return hooks
				}
			}
		}
	}
	return nil
}
