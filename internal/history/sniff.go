package history

import (
	"bytes"
	"errors"
	"slices"

	"hookcap/internal/agent/agents"
)

// headSize is how much of a file decides what it is.
const headSize = 64 << 10

// refuse recognises the files that people pass by mistake. Its error continues a
// sentence that starts with the file's name.
func refuse(head []byte) error {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) })
	}
	switch {
	case starts("\xff\xfe", "\xfe\xff", "{\x00", "\x00{"):
		return errors.New("is UTF-16, which PowerShell's > makes of any output, and its bytes may have been altered; " +
			"ask for the file that hookcap export -o wrote, or save this one as UTF-8")
	case starts("PK\x03\x04", "\x1f\x8b"):
		return errors.New("is compressed; unpack it first")
	case bytes.Contains(head, []byte("}\r{\"v\":")):
		return errors.New(`is a capture whose line ends have become CR alone; restore them with: tr '\r' '\n' <FILE`)
	}
	head = bytes.TrimLeft(head, "\ufeff \t\r\n")
	if first, rest, _ := bytes.Cut(head, []byte{'\n'}); string(bytes.TrimSpace(first)) == "{" && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"v":`)) {
		return errors.New("is a capture that has been reformatted over many lines; restore it with: jq -c . FILE")
	}
	return nil
}

// holdsPayloads tells bare payloads from a capture, in which a payload's quotes are escaped.
func holdsPayloads(head []byte) bool {
	for line := range bytes.Lines(head) {
		if bytes.HasPrefix(bytes.TrimLeft(line, "\ufeff \t"), []byte(`{"v":`)) {
			return false
		}
	}
	if head = bytes.TrimLeft(head, "\ufeff \t\r\n-"); !bytes.HasPrefix(head, []byte("{")) {
		return false
	}
	for _, a := range agents.All() {
		f := a.Payload(head).Fields
		for _, key := range []string{f.Event, f.Tool, f.Input, f.Session, f.Prompt} {
			if key != "" && bytes.Contains(head, []byte(`"`+key+`"`)) {
				return true
			}
		}
	}
	return false
}

// fencedCapture returns the capture in a short Markdown text, such as hookcap's own summary, or nil.
// The other lines are left blank, so that messages give the right line numbers.
func fencedCapture(text []byte) (lines []byte) {
	isCapture := func(line []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(line, "\ufeff \t"), []byte(`{"v":`)) }
	inside, afterFence, found := false, false, false
	for line := range bytes.Lines(text) {
		fence := bytes.HasPrefix(bytes.TrimLeft(line, "\ufeff \t"), []byte("```"))
		inside, afterFence = !fence && (inside || afterFence && isCapture(line)), fence
		switch {
		case inside:
			lines, found = append(lines, line...), true
		case isCapture(line):
			return nil // the file is a capture, with stray lines
		default:
			lines = append(lines, '\n')
		}
	}
	if !found || len(text) == headSize {
		return nil
	}
	return lines
}
