package trial

import (
	"bytes"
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
	named := jsonstr.Quote(codepage.SampleTranscript)
	if !j.Call.Stdin.Whole() || !bytes.Contains(j.Call.Stdin.Data, named) {
		return func() {}, nil
	}
	file, err := os.CreateTemp("", "hookcap-transcript-*.jsonl")
	if err != nil {
		return nil, err
	}
	remove = func() { _ = os.Remove(file.Name()) }
	_, err = file.WriteString(sampleTranscript)
	if err = errors.Join(err, file.Close()); err != nil {
		remove()
		return nil, err
	}
	*j = j.Under(Payload(bytes.Replace(j.Call.Stdin.Data, named, jsonstr.Quote(file.Name()), 1)))
	return remove, nil
}
