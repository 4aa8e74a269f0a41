package diagnose

import "strings"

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
