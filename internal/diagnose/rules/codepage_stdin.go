package rules

import (
	"os"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/proc"
)

// codepageStdin finds a Python hook that decodes its payload in the machine's code page.
type codepageStdin struct{}

const (
	decodeError    lazy.Pattern = legacyCodec + ` can't decode`
	loneSurrogates lazy.Pattern = `codec can't encode .*surrogates not allowed`
)

func (codepageStdin) inCall(r *run) []finding.Finding {
	if !strings.Contains(r.stderr, "codec can't") {
		return nil
	}
	if line := decodeError.Line(r.stderr); line != "" && r.failedOnStdin() {
		codec := decodeError.Group(line)
		return one(r.underPage(r.fault("stdin is UTF-8, but the hook decoded it as "+codec, stdinFix(script.Python), said(line)), codec))
	}
	page, legacy := r.pythonPage(r.call.Context.CodePage)
	if line := loneSurrogates.Line(r.stderr); line != "" && legacy {
		why := "the hook read stdin as " + page.String() + ", and could not write out the garbled text"
		return one(r.underPage(r.fault(why, stdinFix(script.Python), said(line)), page.String()))
	}
	return nil
}

// failedOnStdin reports whether a traceback leads to a read of stdin. One for source
// given with -c may quote no code, and then the source has to tell.
func (r *run) failedOnStdin() bool {
	if strings.Contains(r.stderr, "stdin") {
		return true
	}
	return strings.Contains(r.stderr, `"<string>"`) && !strings.Contains(r.call.Command.String(), "open(")
}

func (codepageStdin) inHook(h *hook) []finding.Finding {
	if _, legacy := h.pythonPage(codepage.CP932.Number); !legacy {
		return nil
	}
	for _, src := range h.sources() {
		at := textRead(src)
		if at < 0 {
			continue
		}
		f := note("on Japanese or Chinese Windows this hook will misread some payloads", "before 3.15, Python decodes sys.stdin in the code page",
			stdinFix(script.Python), halfFixes(src)...)
		f.Try = finding.Try{Command: "replay", Flags: []string{"--reproducers"}}
		ansi, _ := proc.CodePages()
		if page, legacy := h.pythonPage(ansi); legacy && h.disk != nil && os.Getenv("PYTHONUTF8") != "1" {
			f.Severity, f.Consequence = finding.Warning, "this hook misreads any payload that is not ASCII"
			f.Cause = "the agent sends UTF-8, and Python decodes sys.stdin as " + page.String()
		}
		return one(inSource(src, at, f))
	}
	return nil
}
