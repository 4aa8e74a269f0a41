package rules

import (
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

// aboutText is a reason which shows that the guard is there for what a message says.
const aboutText lazy.Pattern = `(?i)message|commits|attribut|author|trailer|emoji|secret|token|credential|password`

// mentionBlocked finds a guard that blocked a command for words which it only prints, searches for or writes in a message.
func mentionBlocked(r *run) *report {
	key := r.payload.Fields.Command
	bare, inMessage := script.WithoutProse(r.payload.Get(key))
	if !r.guards() || r.verdict.Effect != verdict.Block || r.verdict.Failed() || bare == r.payload.Get(key) {
		return nil
	}
	if v := r.again(r.with(key, bare)); v.Failed() || v.Objects() || !r.again(Change{}).Objects() {
		return nil
	}
	f := note("the guard blocked a command for words that it only mentions", "it searches the whole text, with what is in quotes or a here-document, and lets the command through without that",
		"if that is not meant, test the program and its options, and not the text that it is given", quote("blocked", r.payload.Get(key)), quote("let through", bare))
	if inMessage && !aboutText.In(strings.ReplaceAll(r.verdict.Reason, r.payload.Get(key), "")) {
		f.asWarning()
	}
	return f
}
