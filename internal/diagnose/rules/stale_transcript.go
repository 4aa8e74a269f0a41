package rules

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

// takesLast is source that looks for the latest of the assistant's messages.
const takesLast lazy.Pattern = `(?s)assistant.*(?:\btail\b|\blast\b|\[-1\]|\.pop\(|\.at\(-1)|(?:\btac\b|\btail\b|revers|length - 1).*assistant`

// staleTranscript finds a hook that looks in the transcript for a message which was not there yet.
func staleTranscript(r *run) *report {
	fields, w := r.payload.Fields, r.call.World
	if r.event.Gate != verdict.GateStop || r.disk == nil || w == nil || w.TranscriptSize < 0 || fields.LastMessage == "" ||
		!r.mentions(lazy.Pattern(fields.Transcript)) || !r.mentions(takesLast) || r.mentions(lazy.Pattern(fields.LastMessage)) {
		return nil
	}
	last := strings.Trim(gjson.GetBytes(r.payload.Raw, fields.LastMessage).Raw, `"`)
	transcript, err := files.Read(r.payload.Get(fields.Transcript))
	if at := bytes.LastIndex(transcript, []byte(last)); err != nil || last == "" || int64(at) < w.TranscriptSize {
		return nil
	}
	return warning("the hook saw an earlier message, or none", "the agent had not yet written its last message to the transcript when the hook started",
		"read "+fields.LastMessage+" from the payload", quote("the message", r.payload.Get(fields.LastMessage)))
}
