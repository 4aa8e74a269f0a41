package trial

import (
	"bytes"
	"errors"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/codepage"
)

// No legacy page can decode this.
const sampleTranscript = `{"type":"user","message":{"role":"user","content":"あの（一時）ファイルを消して 🚀"}}` + "\n"

// withTranscript points a reproducer at a transcript that exists, for a hook that
// opens it. Any other job is returned as it is.
func (j Job) withTranscript() (job Job, remove func(), err error) {
	named := []byte(`"` + codepage.SampleTranscript + `"`)
	if !j.Call.Stdin.Whole() || !bytes.Contains(j.Call.Stdin.Data, named) {
		return j, func() {}, nil
	}
	file, err := os.CreateTemp("", "hookcap-transcript-*.jsonl")
	if err != nil {
		return j, nil, err
	}
	remove = func() { _ = os.Remove(file.Name()) }
	_, writeErr := file.WriteString(sampleTranscript)
	path, quoteErr := jsontext.AppendQuote(nil, file.Name())
	if err = errors.Join(writeErr, quoteErr, file.Close()); err != nil {
		remove()
		return j, nil, err
	}
	call := *j.Call
	call.Stdin.Data = bytes.Replace(call.Stdin.Data, named, path, 1)
	call.Stdin.Size, j.Call = int64(len(call.Stdin.Data)), &call
	return j, remove, nil
}
