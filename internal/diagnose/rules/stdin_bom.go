package rules

import (
	"fmt"
	"strings"

	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// stdinBOM finds byte order marks in front of the payload.
func stdinBOM(r *run) *report {
	const (
		inHook = `in the hook: json.loads(sys.stdin.buffer.read().decode("utf-8").lstrip("\ufeff"))`
		fix    = "in the PowerShell that pipes it: $OutputEncoding = [Console]::InputEncoding = [Text.UTF8Encoding]::new($false)\nor " + inHook
	)
	marks := (len(r.payload.Raw) - len(r.payload.JSON())) / len(settings.UTF8BOM)
	if marks == 0 {
		if r.endedBadly() && strings.Contains(r.stderr, "Unexpected UTF-8 BOM") && strings.Contains(r.stderr, "stdin") {
			return r.fault("the agent sent no BOM, but a step inside the hook's own command added one", fix, said(phrase.LastLine(r.stderr)))
		}
		return nil
	}
	why := fmt.Sprintf("stdin starts with %s (EF BB BF), which most JSON parsers refuse", phrase.Count(marks, "BOM"))
	f := r.fault(why, fix).remark("the agent writes none: a PowerShell pipe between it and the hook adds one for each encoding that is set to UTF-8")
	if r.facts.SendsBOM {
		f = r.fault(why, inHook).remark(r.facts.Title + " is reported to write one or two on Windows")
	}
	if r.verdict.Failed() && r.stderr != "" {
		f.add(said(phrase.LastLine(r.stderr)))
	} else if !r.verdict.Failed() {
		f.asWarning().costs("a hook that hides parse errors saw nothing")
	}
	return f
}
