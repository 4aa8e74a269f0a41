package rules

import (
	"strings"

	"hookcap/internal/finding"
	"hookcap/internal/lazy"
)

const (
	codecError  lazy.Pattern = legacyCodec + ` can't (?:de|en)code`
	fileWrite   lazy.Pattern = `\.write(?:_text|lines)?\(|json\.dump\(`
	streamWrite lazy.Pattern = `print\(|sys\.std(?:out|err)`
)

// codepageFile finds a Python hook that reads or writes a file, or a child's output,
// in the machine's code page.
func codepageFile(r *run) []finding.Finding {
	if !strings.Contains(r.stderr, "codec can't") {
		return nil
	}
	line := codecError.Line(r.stderr)
	codec, what, fix := codecError.Group(line), "read a file", `open(path, encoding="utf-8")`
	switch {
	case line == "":
		return nil
	case strings.Contains(line, "encode") && (!fileWrite.In(r.stderr) || streamWrite.In(r.stderr)):
		return nil
	case strings.Contains(line, "encode"):
		what, fix = "wrote a file", `open(path, "w", encoding="utf-8")`
	case strings.Contains(r.stderr, "subprocess.py"):
		what, fix = "read a child's output", `subprocess.run(args, capture_output=True, encoding="utf-8")`
	case strings.Contains(r.stderr, "transcript"):
		what = "read the transcript, which is UTF-8,"
	}
	f := r.fault("the hook "+what+" as "+codec+"; its stdin is not at fault", fix+"\nor "+r.python("").fixWithoutEditing(), said(line))
	return one(r.underPage(f, codec))
}
