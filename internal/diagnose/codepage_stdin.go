package diagnose

import (
	"os"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/proc"
)

// codepageStdin finds a Python hook that decodes its payload in the machine's code page.
type codepageStdin struct{}

const (
	decodeError    pattern = legacyCodec + ` can't decode`
	loneSurrogates pattern = `codec can't encode .*surrogates not allowed`
)

func (codepageStdin) checkCall(r *run) []Finding {
	if !strings.Contains(r.stderr, "codec can't") {
		return nil
	}
	if line := decodeError.line(r.stderr); line != "" && r.failedOnStdin() {
		codec := decodeError.group(line)
		return one(r.underPage(r.fault("stdin is UTF-8, but the hook decoded it as "+codec, stdinFix(python), said(line)), codec))
	}
	page, legacy := r.pythonPage(r.call.Context.CodePage)
	if line := loneSurrogates.line(r.stderr); line != "" && legacy {
		why := "the hook read stdin as " + page.String() + ", and could not write out the garbled text"
		return one(r.underPage(r.fault(why, stdinFix(python), said(line)), page.String()))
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

func (codepageStdin) checkHook(h *hook) []Finding {
	if _, legacy := h.pythonPage(codepage.CP932.Number); !legacy {
		return nil
	}
	for _, src := range h.sources() {
		at := textRead(src)
		if at < 0 {
			continue
		}
		f := Finding{
			Severity: Note, Fix: stdinFix(python), Try: "hookcap replay --reproducers", Evidence: halfFixes(src),
			Message: "on Japanese or Chinese Windows this hook will misread some payloads: before 3.15, Python decodes sys.stdin in the code page",
		}
		ansi, _ := proc.CodePages()
		if page, legacy := h.pythonPage(ansi); legacy && h.disk != nil && os.Getenv("PYTHONUTF8") != "1" {
			f.Severity = Warning
			f.Message = "this hook misreads any payload that is not ASCII: the agent sends UTF-8, and Python decodes sys.stdin as " + page.String()
		}
		return one(src.at(at, f))
	}
	return nil
}
