package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

const (
	// asyncFunction has the name of an async function as a group.
	asyncFunction lazy.Pattern = `async function\s+(\w+)|(\w+)\s*=\s*async\b`
	printsJSON    lazy.Pattern = `print\(json\.|sys\.stdout`
)

// unfinishedWork finds a hook that did not wait for its own work.
func unfinishedWork(r *run) *report {
	for _, e := range r.trace.Of(trace.Pending) {
		if e.Name == "stdout" {
			return r.fault(fmt.Sprintf("process.exit() ended Node before stdout was flushed, after %s", phrase.Size(r.call.Stdout.Size)),
				"set process.exitCode and let the script end, or exit in the callback of process.stdout.write").at(e)

		}
	}
	if way := r.trace.Way(); len(way) > 0 && r.call.Stdout.Size == 0 && strings.Contains(way[len(way)-1][0].Code, "os._exit(") &&
		slices.ContainsFunc(way, func(line []trace.Event) bool { return printsJSON.In(line[0].Code) }) {
		return r.missed("os._exit ended Python with its answer still in the buffer of stdout", "use sys.exit, or call sys.stdout.flush() first").at(way[len(way)-1][0])
	}
	if r.answered(r.verdict) && r.trace.Worked() {
		return nil
	}
	for _, src := range r.sources() {
		for _, found := range asyncFunction.Regexp().FindAllStringSubmatch(src.Text, 100) {
			name := found[1] + found[2]
			tested := regexp.MustCompile(`(?:if \(|!|&& |\|\| )` + name + `\([^()]*\)\s*(?:\)|&&|\|\||\?)`)
			for _, e := range r.trace.Of(trace.Step) {
				if e.File == src.Path && tested.MatchString(e.Code) {
					return r.missed(name+" is async and is called without await, so the test sees a promise, which is always true", "await "+name+"(...)").at(e)
				}
			}
		}
	}
	for _, e := range r.trace.Of(trace.Pending, trace.Value) {
		if e.Kind == trace.Pending && !r.answered(r.verdict) {
			return r.missed("process.exit() ended Node while the work that this line started was still pending", "await it before the exit, or use its Sync form").at(e)
		}
		if e.Text == "[object Promise]" && e.Status == 1 && r.idle && !r.acted() && !r.awaits(e.Name) {
			return r.missed(e.Name+" holds a promise that nothing awaits", "put await before the call").at(e)
		}
	}
	return nil
}

func (r *run) awaits(variable string) bool {
	use := regexp.MustCompile(`(?:await|return|Promise\.\w+\()[^;\n]*\b` + literally(variable) + `\b|\b` + literally(variable) + `\s*\.(?:then|catch|finally)`)
	return slices.ContainsFunc(r.sources(), func(src *script.Source) bool { return use.MatchString(src.Text) })
}
