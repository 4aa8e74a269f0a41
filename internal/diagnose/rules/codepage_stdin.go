package rules

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/proc"
)

// codepageStdin finds a Python or PowerShell hook that decodes its payload in the machine's code page.
type codepageStdin struct{}

const loneSurrogates lazy.Pattern = `codec can't encode .*surrogates not allowed`

func (codepageStdin) inCall(r *run) *report {
	if codec, line := r.failedCodec("decode"); line != "" && r.failedOnStdin() {
		return r.codecFault(codec, line, "stdin is UTF-8, but the hook decoded it as "+codec, r.pageFix(codepage.Python, codepage.Input))
	}
	if line := loneSurrogates.Line(r.stderr); line != "" {
		if page, legacy := r.pageOf(codepage.Python); legacy {
			return r.codecFault(page.String(), line, "the hook read stdin as "+page.String()+", and could not write out the garbled text", r.pageFix(codepage.Python, codepage.Input))
		}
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

func (codepageStdin) inHook(h *hook) *report {
	for _, src := range h.sources() {
		at := textRead(src)
		if at < 0 {
			continue
		}
		rt, _ := runtimeOf(src.Language)
		ansi, console := proc.CodePages()
		here, legacy := codepage.ByNumber(console)
		stream, cause, py := "stdin", "PowerShell decodes stdin in the console's code page", h.python("")
		if rt == codepage.Python {
			if _, exposed := py.page(codepage.CP932.Number); !exposed {
				continue
			}
			stream, cause = "sys.stdin", "before 3.15, Python decodes sys.stdin in the code page"
			inherited := py
			if !py.deaf { // the agent may well have this shell's variables
				inherited.mode = cmp.Or(py.mode, os.Getenv("PYTHONUTF8"))
			}
			here, legacy = inherited.page(ansi)
		}
		f := note("on Japanese or Chinese Windows this hook will misread some payloads", cause, h.pageFix(rt, codepage.Input)).withHalfFixes(src, py)
		f.Try = finding.Try{Command: "replay", Flags: []string{"--reproducers"}}
		if legacy && h.disk != nil {
			f.asWarning().costs("this hook misreads any payload that is not ASCII")
			f.Cause = fmt.Sprintf("the agent sends UTF-8, and %s decodes %s as %s", rt, stream, here)
			f.add(py.doubt(rt)...)
		}
		return f.withEdit(h.readUTF8(src)).in(src, at)
	}
	return nil
}
