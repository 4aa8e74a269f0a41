package emulate

import "bytes"

// Normalize removes from a hook's stdout or stderr what emulation changes although
// the hook behaves the same: CRLF line ends, and the emulator's own frames in a
// traceback. Apply it to both outputs before comparing them. Text in the legacy
// page stays as it is, because the agent would see that difference too.
func Normalize(output []byte) []byte {
	normal := make([]byte, 0, len(output))
	ownFrame := false
	for line := range bytes.Lines(output) {
		if ownFrame && bytes.HasPrefix(line, []byte("    ")) {
			continue // the frame's source text
		}
		if ownFrame = bytes.HasPrefix(line, []byte(`  File "`)) && bytes.Contains(line, []byte(dirPrefix)); ownFrame {
			continue
		}
		// A hook's own CRLF comes out as CR CR LF.
		if text, ended := bytes.CutSuffix(line, []byte("\n")); ended {
			normal = append(append(normal, bytes.TrimRight(text, "\r")...), '\n')
		} else {
			normal = append(normal, line...)
		}
	}
	return normal
}
