package rules

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/verdict"
)

// codepageOutput finds output that is not UTF-8, and text that could not be printed.
func codepageOutput(r *run) *report {
	if codec, line := r.failedCodec("encode"); line != "" {
		return r.codecFault(codec, line, "the hook printed a character to stdout that "+codec+" lacks", outputFix(r))
	}
	if p, found := r.problem(verdict.UTF16); found {
		return r.fromProblem(p)
	}
	for _, name := range []capture.StreamName{capture.Stdout, capture.Stderr} {
		// Stderr matters as the reason for a block. Any other is left to the rules that read it.
		if name == capture.Stderr && !r.blockedBy2() {
			break
		}
		damage, legacy := codepage.AnalyzeOutput(codepage.Page{Number: r.call.Context.CodePage}, r.call.Stream(name).Data)
		if !legacy {
			continue
		}
		f := r.fault(fmt.Sprintf("the hook wrote %s in %s, and the agent reads UTF-8", name, damage.Page), outputFix(r),
			finding.Quote("meant", damage.Sent)).remark(fmt.Sprintf("%s at %s:", name, damage.Where()))
		if name == capture.Stderr || damage.Kind != codepage.ParseError {
			f.asWarning().costs("the agent got garbled text")
			f.Cause = fmt.Sprintf("the hook wrote %s in %s, not UTF-8", name, damage.Page)
		}
		f.Detail, f.Damage = string(name), &damage
		return f
	}
	if p, found := r.problem(verdict.InvalidUTF8); found {
		return r.fromProblem(p)
	}
	return nil
}

func outputFix(r *run) string {
	runs := func(lang script.Language) bool {
		return slices.ContainsFunc(r.Steps, func(st script.Step) bool { return r.languageOf(st) == lang })
	}
	switch {
	case runs(script.Python) || strings.Contains(r.stderr, "Traceback"):
		return r.pageFix(codepage.Python, codepage.Output)
	case runs(script.PowerShell) || r.Form == script.PowerShellForm:
		return r.pageFix(codepage.PowerShell, codepage.Output)
	}
	return "write UTF-8; in Python: " + codepage.Python.Fix(codepage.Output)
}
