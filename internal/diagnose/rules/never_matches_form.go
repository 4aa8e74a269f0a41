package rules

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"

	"hookcap/capture"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// A form is another way to put a call that means the same.
type form struct {
	change, control Change
	how, why, fix   string
}

const (
	spacedJSON lazy.Pattern = `(?:grep|sed|awk|==|=~| in )[^\n]*\\?": \\?["tf]`
	wantsPipe  lazy.Pattern = `-p /dev/stdin|(?i:is_?FIFO)`
)

// otherForms returns those forms of the call that its payload or the hook's source give a reason to try.
func otherForms(r *run) (forms []form) {
	raw, fields := r.payload.Raw, r.payload.Fields
	if key, path := r.firstText(fields.Files); key != "" {
		if relative, inside := files.Below(r.project, path); inside {
			// A guard may refuse every relative path, and that is no fault.
			forms = append(forms, form{r.with(key, relative), r.with(key, "hookcap-control"), "given " + phrase.Clip(relative),
				key + " is an absolute path, and the hook's test matches only a relative one", "take the project's folder off the path first, or let the pattern start anywhere"})
			if strings.Contains(relative, " ") {
				forms = append(forms, form{r.with(key, filepath.Join(r.project, strings.ReplaceAll(relative, " ", "_"))), Change{}, "without the spaces",
					"the hook splits " + key + " at its spaces", `quote each use of the path, as in "$file"`})
			}
		}
		if strings.Contains(path, `\`) {
			forms = append(forms, form{r.with(key, strings.ReplaceAll(path, `\`, "/")), Change{}, "with forward slashes",
				key + " has backslashes, and the hook's test expects slashes", "turn backslashes into slashes before the test"})
		}
	}
	if r.mentions(spacedJSON) {
		forms = append(forms, form{Change{Stdin: bytes.ReplaceAll(raw, []byte(`":`), []byte(`": `))}, Change{}, "with a space after each colon",
			"the hook looks in the raw JSON for a space after the colon, and the agent sends compact JSON", "use a JSON parser, such as jq -r"})
	}
	if r.call.Stdin.Kind == capture.Socket && r.mentions(wantsPipe) {
		forms = append(forms, form{Change{Pipe: true}, Change{}, "through a pipe",
			"the hook reads stdin only if that is a pipe, and the agent gives it a socket", "read stdin whenever it is not a terminal: [ -t 0 ] || input=$(cat)"})
	}
	if path := onlyInProject(r); path != "" {
		forms = append(forms, form{Change{Dir: r.project}, Change{}, "in the project's folder",
			phrase.Clip(path) + " is a relative path, and the hook ran in " + phrase.Clip(r.dir) + ", the agent's current directory after a cd",
			"write " + r.inProject(path) + ", or find the file from the script's own folder"})
	}
	return forms
}

// otherCommands returns each part of a compound command, and the command without what only says where or how it runs.
func otherCommands(r *run) (forms []form) {
	const dressing lazy.Pattern = `\bgit ((?:-[Cc] (?:"[^"]*"|\S+) )+)|(?:^|&& |; )(sudo |/(?:usr/)?s?bin/)`
	key := r.payload.Fields.Command
	command := r.payload.Get(key)
	for i, part := range script.Statements(command) {
		why := "the hook's test sees only the start or the first line of a command, and misses a later part of a compound or multi-line one"
		if i == 0 {
			why = "the hook's test holds only at the end of a command, and misses the first part of a compound or multi-line one"
		}
		forms = append(forms, form{r.with(key, part), Change{}, "given " + strconv.Quote(phrase.Clip(part)) + " alone", why,
			"search the whole text, without ^, $, re.match, head or a single read; or split it at newlines, ; and && and test each part"})
	}
	if at := dressing.Regexp().FindStringSubmatchIndex(command); at != nil {
		start, end := max(at[2], at[4]), max(at[3], at[5])
		// A guard that names it has a view of its own on it.
		if extra := strings.Fields(command[start:end])[0]; !r.mentions(lazy.Pattern(literally(extra))) {
			plain := command[:start] + command[end:]
			forms = append(forms, form{r.with(key, plain), Change{}, "given " + strconv.Quote(phrase.Clip(plain)),
				"the hook's test misses the same command with " + phrase.Clip(extra) + " in it", "let the pattern allow for what may stand before a program, and for its options"})
		}
	}
	return forms
}

// onlyInProject returns a relative path in the lines that ran, which leads to a file from the project's folder and not from the hook's.
func onlyInProject(r *run) string {
	const pathLike lazy.Pattern = `[\w.][\w./-]*`
	if samePlace(r.dir, r.project) {
		return ""
	}
	for _, e := range r.trace.Of(trace.Step) {
		for _, path := range pathLike.Regexp().FindAllString(e.Code, 30) {
			if strings.ContainsAny(path, "./") && files.Exists(r.project, path) && !files.Exists(r.dir, path) {
				return path
			}
		}
	}
	return ""
}
