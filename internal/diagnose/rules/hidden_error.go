package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

const (
	// bugs are the exceptions that no script expects.
	bugs = `AttributeError TypeError NameError UnboundLocalError ReferenceError RangeError IndexError error PatternError ` +
		`UnicodeDecodeError UnicodeEncodeError ZeroDivisionError RecursionError`
	absentFile lazy.Pattern = `(?:No such file or directory: '|ENOENT: no such file or directory, \w+ ')([^']+)'|([^\s:'"]+)'?: No such file`
	notJSON    lazy.Pattern = `^JSONDecodeError|^SyntaxError.*JSON`
	// relaysStatus is an exception that only says how a child ended. The child's own event has more.
	relaysStatus lazy.Pattern = `^CalledProcessError|^Error: Command failed`
	// untraceable is an option with which Python does not load the tracer.
	untraceable lazy.Pattern = ` -[a-zA-Z]*[IES]`
	// probes is shell source that asks whether a program is there. Its group is the program.
	probes lazy.Pattern = `(?:command -v|which|type|hash) +"?([\w.-]+)`
)

// hiddenError finds an exception that was caught, or a program that failed unnoticed, at the cost of the hook's job.
func hiddenError(r *run) (found *report) {
	if r.verdict.Failed() && (r.verdict.Failure != verdict.Crashed || r.stderr != "") || r.verdict.Objects() {
		return nil
	}
	for i, e := range r.trace.Of(trace.Error, trace.Program, trace.Step) {
		if f := costOfError(r, i, e); f != nil && (found == nil || f.Severity > found.Severity) {
			found = f.at(e)
		}
	}
	return found
}

// costOfError says what an event cost. An error that is a mistake anywhere counts if this call did nothing.
// One that a healthy hook may expect counts only if the hook gave up at it, and has never done anything.
func costOfError(r *run, i int, e trace.Event) (f *report) {
	text := strings.TrimSpace(e.Text)
	switch {
	case e.Kind == trace.Step:
		return failedProbe(r, i, e)
	case e.Kind == trace.Program && (text == "" || r.asksIfJSON(e)), relaysStatus.In(e.Name + ": " + text), r.anotherWay(i):
		return nil
	case e.Kind == trace.Program:
		f = r.missed(fmt.Sprintf("%s failed with status %d, and the hook went on", e.Name, e.Status), "correct the command, and let its errors show", said(phrase.LastLine(text)))
	case e.Name == "" || e.Args != nil:
		f = r.missed("a command did not work as meant, and the hook went on", "correct the command, and let its errors show", quote(cmp.Or(e.Name, "stderr"), phrase.LastLine(text)))
	default:
		text = e.Name + ": " + text
		f = r.missed("an exception was caught and hidden: "+phrase.Clip(text), "correct the error, and catch only those that you expect")
	}
	w, known := wordingOf(text)
	sure := known && w.sure || phrase.Listed(bugs, e.Name) || e.Name == "SyntaxError" && !strings.Contains(text, "JSON")
	if strings.Contains(w.cause, "~/") && !r.mentions("~/") { // the path is the agent's, and the hook only looked
		return nil
	}
	if src := neverBegan(r, e); src != nil {
		sure, f.Cause = true, fmt.Sprintf("%s failed with status %d before it ran any line of %s, and the command hid that", e.Name, e.Status, phrase.BaseName(src.Path))
	}
	if notJSON.In(text) && !sure && r.gaveUp(i) && r.trace.Files(trace.Parsed, trace.Read) == nil && gjson.ValidBytes(r.payload.Raw) {
		sure, f.Fix = true, "read all of stdin once, with no limit on its size or time, and parse it unchanged; give an inline script with -c, not on stdin"
		f.Cause += "; the agent sent " + phrase.Size(r.call.Stdin.Size) + " of valid JSON, so the hook cut it, changed it, or found stdin empty because something else had read or replaced it"
	} else {
		f = f.withWording(text)
	}
	told := e.Text != "" && strings.Contains(r.verdict.ToUser+r.verdict.ToModel, e.Text) && r.guards()
	didItsJob := r.acted() && !told && (!sure || r.answered(r.verdict) || !r.gaveUp(i))
	switch {
	case e.Kind == trace.Program && e.Status == 0 && !sure, didItsJob:
		return nil
	case r.verdict.Failed(), told, sure && (e.Args != nil || r.idle || r.gaveUp(i)):
	case !r.gaveUp(i) || !r.idle || optionalError(r, e, text) || r.oneOfSeveral(i):
		return nil
	case !r.expected(i) || notJSON.In(text) || absentFile.In(text):
		f.asWarning()
	case known:
		f.asNote().costs("the hook left out a step")
	default:
		return nil
	}
	if r.onlyApproves() && !r.idle && !r.verdict.Failed() { // the user is asked, as without the hook
		f.asNote()
	}
	return f
}

// neverBegan returns the hook's own script that an interpreter was to run, if that failed before the script's first line.
func neverBegan(r *run, e trace.Event) *script.Source {
	st := script.StepOf(e.Args)
	src := r.scriptOf(st)
	if e.Kind != trace.Program || e.Status == 0 || src == nil || src.Info == nil || untraceable.In(strings.Join(e.Args, " ")) ||
		!phrase.Listed("python node", script.ProgramName(e.Name)) || r.trace.HasLineOf(src.Path) {
		return nil
	}
	return src
}

// optionalError reports whether an error only says that the hook does not apply: a file to read is not there, or a checker has found something.
func optionalError(r *run, e trace.Event, text string) bool {
	path := absentFile.Group(text)
	if _, known := wordingOf(text); path == "" {
		fromChecker := e.Kind == trace.Program && !known && !strings.HasPrefix(text, phrase.BaseName(e.Name)+": ") && !strings.HasPrefix(strings.ToLower(text), "usage")
		return fromChecker || phrase.ContainsAny(text, "not a git repository", "onnect", "resolve host", "fetch failed", "urlopen") || e.Name == "KeyError" && !r.meansToAnswer()
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, path)
	}
	// A file of that name nearby shows that the path is wrong.
	places := []string{r.project, filepath.Join(r.project, r.facts.Folder), filepath.Dir(e.File)}
	return (files.Exists(path) || !slices.Contains(r.trace.Files(trace.Write, trace.Append), path)) && !slices.ContainsFunc(places, func(dir string) bool {
		return dir != filepath.Dir(path) && files.IsFile(filepath.Join(dir, filepath.Base(path)))
	})
}

// failedProbe finds a hook that ends as soon as it has found that a program is not installed.
func failedProbe(r *run, i int, e trace.Event) *report {
	if e.Args == nil || e.Status == 0 || r.trace.LinesAfter(i) > 3 || r.acted() ||
		r.later(i, func(later trace.Event) bool { return later.Kind == trace.Value && later.Text != "" }) {
		return nil
	}
	name := probes.Group(strings.Join(e.Args, " "))
	if name == "" || !phrase.Listed("command which type hash", e.Command()) {
		return nil
	}
	f := r.missed("it ends at once when "+name+" is not on its PATH", installFix(name), quote("PATH", r.path))
	if needed := r.guards() && r.mentions(refuses) || phrase.Listed("jq python node", script.ProgramName(name)); !needed || !r.idle {
		if r.trace.Worked() { // the program was for an extra
			return nil
		}
		f.asNote().costs("the hook left out a step")
	}
	return f
}
