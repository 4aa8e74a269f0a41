package rules

import (
	"slices"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/lazy"
)

const (
	// startsMain is a test of whether a script was started, and not loaded by another.
	startsMain lazy.Pattern = `argv\[1\].*import\.meta|import\.meta.*argv\[1\]|import\.meta\.main|require\.main|BASH_SOURCE.*=.*\$\{?0`
	// onlyDefines is a line at which a script that calls none of its functions ends.
	onlyDefines   lazy.Pattern = `^(?:async )?def main\(|^if __name__\b`
	firstArgument lazy.Pattern = `=\s*"?\$(?:1|\{1(?::?-)?\})"?\s*$|sys\.argv\[1\]|process\.argv\[2\]`
	onData        lazy.Pattern = `stdin\.on\(["']data`
)

// payloadUnseen finds a script that ends without a look at its payload.
func payloadUnseen(r *run) *report {
	if !r.idle || r.verdict.Failed() {
		return nil
	}
	unread := r.call.Result.StdinUnread == r.call.Stdin.Size
	for i, e := range r.trace.Of(trace.Step) {
		var why, fix string
		switch {
		case onData.In(e.Code) && r.trace.Files(trace.Parsed) == nil && r.mentions(`JSON\.parse`) && !r.mentions(`["'](?:end|close)["']`):
			why, fix = "the script goes on before its payload has come: the data of stdin arrives in later events", `read it at once: fs.readFileSync(0, "utf8")`
		case !unread:
			continue
		case startsMain.In(e.Code) && r.trace.LinesAfter(i) <= 1:
			why = "the script never reads its payload: this test of whether it is the main program was false, as it is through a symlink or a launcher, or in a path with a space"
			fix = "compare real paths, as in fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url), or call main without the test"
		case onlyDefines.In(e.Code) && r.trace.LinesAfter(i) == 0:
			why, fix = "the script defines main and never calls it", `end it with: if __name__ == "__main__": main()`
		case firstArgument.In(e.Code) && r.event.AboutTool() && !r.mentions(`stdin|readFileSync\(0|\$\(cat`) && r.givesNoArguments(e.File) && r.cameOutEmpty(i):
			why, fix = "the script looks for the call in its first argument, and is given none: the call is JSON on stdin", "read stdin, and parse it"
		default:
			continue
		}
		return r.missed(why, fix).at(e)
	}
	return nil
}

// givesNoArguments reports whether the hook's command ends with the path of a script.
func (r *run) givesNoArguments(path string) bool {
	return slices.ContainsFunc(r.Steps, func(st script.Step) bool {
		src := r.scriptOf(st)
		return src != nil && src.Path == path && len(st.ScriptArgs()) == 0
	})
}

// cameOutEmpty reports whether the step at a position gave a variable no value.
func (r *run) cameOutEmpty(at int) bool {
	return r.later(at, func(e trace.Event) bool {
		return e.Kind == trace.Value && e.SameLine(r.trace.Events[at]) && (e.Text == "" || e.Text == "None" || e.Text == "{}")
	})
}
