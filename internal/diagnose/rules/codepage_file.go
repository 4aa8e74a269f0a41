package rules

import (
	"strings"

	"hookcap/internal/lazy"
)

const (
	fileWrite   lazy.Pattern = `\.write(?:_text|lines)?\(|json\.dump\(`
	streamWrite lazy.Pattern = `print\(|sys\.std(?:out|err)`
)

// codepageFile finds a Python hook that reads or writes a file, or a child's output,
// in the machine's code page.
func codepageFile(r *run) *report {
	what, fix := "read a file", `open(path, encoding="utf-8")`
	codec, line := r.failedCodec("decode")
	switch {
	case line == "":
		if codec, line = r.failedCodec("encode"); line == "" || !fileWrite.In(r.stderr) || streamWrite.In(r.stderr) {
			return nil
		}
		what, fix = "wrote a file", `open(path, "w", encoding="utf-8")`
	case strings.Contains(r.stderr, "subprocess.py"):
		what, fix = "read a child's output", `subprocess.run(args, capture_output=True, encoding="utf-8")`
	case strings.Contains(r.stderr, "transcript"):
		what = "read the transcript, which is UTF-8,"
	}
	return r.codecFault(codec, line, "the hook "+what+" as "+codec+"; its stdin is not at fault", fix+"\nor "+r.python("").fixWithoutEditing())
}
