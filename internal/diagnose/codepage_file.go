package diagnose

import (
	"strings"

	"hookcap/internal/codepage"
)

// codepageFile finds a Python hook that reads or writes a file, or a child's output,
// in the machine's code page.
type codepageFile struct{}

const (
	codecError  pattern = legacyCodec + ` can't (?:de|en)code`
	fileWrite   pattern = `\.write(?:_text|lines)?\(|json\.dump\(`
	streamWrite pattern = `print\(|sys\.std(?:out|err)`
)

func (codepageFile) checkCall(r *run) []Finding {
	if !strings.Contains(r.stderr, "codec can't") {
		return nil
	}
	line := codecError.line(r.stderr)
	codec, what, fix := codecError.group(line), "read a file", `open(path, encoding="utf-8")`
	switch {
	case line == "":
		return nil
	case strings.Contains(line, "encode") && (!fileWrite.in(r.stderr) || streamWrite.in(r.stderr)):
		return nil
	case strings.Contains(line, "encode"):
		what, fix = "wrote a file", `open(path, "w", encoding="utf-8")`
	case strings.Contains(r.stderr, "subprocess.py"):
		what, fix = "read a child's output", `subprocess.run(args, capture_output=True, encoding="utf-8")`
	case strings.Contains(r.stderr, "transcript"):
		what = "read the transcript, which is UTF-8,"
	}
	f := r.fault("the hook "+what+" as "+codec+"; its stdin is not at fault", fix+"\nor "+codepage.FixWithoutEditing, said(line))
	return one(r.underPage(f, codec))
}
