package rules

import (
	"fmt"
	"slices"
	"time"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
)

// slowHook finds a hook that holds up every prompt or tool call.
func slowHook(r *run) *report {
	if r.past.calls < 2 || r.past.fastest < time.Second || r.definition.Async || !r.guards() && !r.event.AboutTool() {
		return nil
	}
	f := note(fmt.Sprintf("every call waits at least %s for this hook", phrase.Duration(r.past.fastest)), "it is slow each time, whatever its input",
		`narrow its matcher, end early on calls that it has no use for, or mark it "async" if it decides nothing`)
	if f.Count, f.Try = r.past.calls, (finding.Try{Command: "why", Call: r.call.ID}); r.guards() {
		f.asWarning()
	}
	steps := slices.Clone(r.Steps)
	for _, src := range r.sources() {
		steps = append(steps, src.ShellSteps()...)
	}
	if i := slices.IndexFunc(steps, func(st script.Step) bool { return st.FetchesPackage() != "" }); i >= 0 {
		f.Cause = fmt.Sprintf("%s resolves %s anew on each call, and may ask the registry", steps[i].Program.Value, phrase.Clip(steps[i].FetchesPackage()))
		f.Severity, f.Fix = finding.Warning, "install the package, and start its program directly, as from node_modules/.bin"
	}
	return r.slowest(f)
}
