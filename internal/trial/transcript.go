package trial

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/files"
	"hookcap/internal/jsonstr"
	"hookcap/internal/lazy"
	"hookcap/internal/world"
)

// No legacy page can decode this.
const sampleTranscript = `{"type":"user","message":{"role":"user","content":"あの（一時）ファイルを消して 🚀"}}` + "\n"

// samplePath is the transcript that the reproducers name. There is no such file.
var samplePath = sync.OnceValue(func() string {
	return Job{Call: capture.Call{Stdin: capture.Stream{Data: codepage.Reproducers()[0].Payload}}}.transcript()
})

// NoTranscript runs the hook as on a machine that lacks the conversation's transcript.
func NoTranscript() Condition {
	return func(j *Job) { j.Call.World = &capture.World{NoTranscript: true} }
}

// AnyTranscript gives the hook a short transcript if the one that the payload names is not there.
func AnyTranscript() Condition { return func(j *Job) { j.anyTranscript = true } }

// wholeTranscript gives the hook the transcript that its payload names, however that has grown.
func wholeTranscript(j *Job) { j.Call.World = nil }

// cutsTranscript reports whether the hook would be given another transcript than the one that its payload names.
func (j Job) cutsTranscript() bool {
	info, err := os.Stat(j.transcript())
	return err == nil && hasGrown(info, j.Call.World)
}

// hasGrown reports whether a transcript is known to hold more than it did at a call.
func hasGrown(transcript os.FileInfo, was *capture.World) bool {
	return transcript.Mode().IsRegular() && was != nil && (was.NoTranscript || 0 <= was.TranscriptSize && was.TranscriptSize < transcript.Size())
}

// transcript returns the path that the job's payload gives.
func (j Job) transcript() string {
	payload := agents.Of(&j.Call).Payload(j.Call.Stdin.Data)
	return payload.Get(payload.Fields.Transcript)
}

// TranscriptCopy matches the temporary folder in the path of a transcript's copy. The real path follows it.
const TranscriptCopy lazy.Pattern = `(?:/[^/\s'"=\x1e\x1f]+)*/hookcap-transcript-\d{10}`

// withTranscript calls run with a payload whose transcript is as it was when the call was recorded.
// If the conversation has gone on, that is a copy, and the outputs name the real one again afterwards.
func (j Job) withTranscript(run func(*capture.Call) (*capture.Call, error)) (*capture.Call, error) {
	path, was := j.transcript(), j.Call.World
	var content io.Reader
	switch info, err := os.Stat(path); {
	case path == samplePath(), j.anyTranscript && path != "" && err != nil:
		content = strings.NewReader(sampleTranscript)
	case err != nil || !hasGrown(info, was):
		return run(&j.Call)
	case was.NoTranscript:
	default:
		file, err := os.Open(path)
		if err != nil {
			return run(&j.Call) // the hook cannot read it either
		}
		defer file.Close()
		content = io.LimitReader(file, was.TranscriptSize)
	}
	// The name has one length, so that positions in error messages are the same in every run.
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("hookcap-transcript-%010d", rand.Uint32()))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, fmt.Errorf("the transcript cannot be copied: %w", err)
	}
	defer os.RemoveAll(dir)
	// The copy's path ends with the real one, whose names a hook may read or a code page damage.
	copied := filepath.Join(dir, filepath.Clean("/"+path[len(filepath.VolumeName(path)):]))
	if j.anyTranscript && !files.Within(j.Scene().Home(), path) { // it is no path of this machine's
		copied = filepath.Join(dir, filepath.Base(path))
	}
	if err := write(copied, content); err != nil {
		return nil, fmt.Errorf("the transcript cannot be copied: %w", err)
	}
	given := j.Under(Payload(jsonstr.Set(j.Call.Stdin.Data, agents.Of(&j.Call).Payload(j.Call.Stdin.Data).Fields.Transcript, copied))).Call
	call, err := run(&given)
	if err != nil {
		return nil, err
	}
	call.Stdin, call.Result.StdinUnread = j.Call.Stdin, min(call.Result.StdinUnread, j.Call.Stdin.Size)
	return edited(call, world.Moves{{From: copied, To: path}}.Text), nil
}

// write makes a file, unless there is no content.
func write(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || content == nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
