package trial

import (
	"errors"
	"os"

	"hookcap/internal/codepage"
	"hookcap/internal/jsonstr"
)

// No legacy page can decode this.
const sampleTranscript = `{"type":"user","message":{"role":"user","content":"あの（一時）ファイルを消して 🚀"}}` + "\n"

// provideTranscript points a reproducer at a transcript that exists, for a hook that
// opens it. Any other job stays as it is.
func (j *Job) provideTranscript() (remove func(), err error) {
	payload := j.Recorded.Payload
	sample := j.Recorded.Agent.Payload(codepage.Reproducers()[0].Payload).Get(payload.Fields.Transcript)
	if sample == "" || payload.Get(payload.Fields.Transcript) != sample {
		return func() {}, nil
	}
	file, err := os.CreateTemp("", "hookcap-transcript-*.jsonl")
	if err != nil {
		return func() {}, err
	}
	_, err = file.WriteString(sampleTranscript)
	*j = j.Under(Payload(jsonstr.Set(payload.Raw, payload.Fields.Transcript, file.Name())))
	return func() { _ = os.Remove(file.Name()) }, errors.Join(err, file.Close())
}
