// Package mask masks what is private in a call, and leaves its bug in.
//
// Every byte is masked unless a rule knows it for structure: JSON's syntax, the
// names and fixed values of the hosts' fields, and the wording of common errors.
// Filler takes the place of text byte for byte, so a stream that was cut, malformed
// or in another encoding stays so. It also leaves each legacy code page's decoder in
// the state that the text did, so the same backslashes are swallowed.
//
// docs/bug-reports.md lists what an export still tells.
package mask

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/lazy"
	"hookcap/internal/settings/wrapped"
)

// A Redactor masks the calls of one export. Among them, ids and paths that were
// equal stay equal, and those that differed stay different.
type Redactor struct {
	wishes []*wish

	seed    maphash.Seed
	aliases map[uint64]int32 // the number of each name among those of its shape; a long log has very many
	shapes  map[string]int32 // how many names have each shape
	endings map[ending]string
	tools   map[string]bool // the tool names that were kept

	private []string // the current call's user and project
	project []string // the last two folders of its project's path

	console codepage.Page // in which PowerShell read the current call's payload, if it did

	folders []string // the current call's
	places  []place  // their spellings, the longest first

	memo map[request]result // holds while the names and the folders are the same

	masked   map[string]int // bytes by field
	kept     []string
	keptText [][]byte // what the wishes for fields have spared; nil unless that is wanted
	secrets  int
}

// New returns a Redactor that spares each of keep: a word, a path in a stream's JSON
// such as tool_input.command, or a field that [Summary] names.
func New(keep ...string) *Redactor {
	r := &Redactor{
		seed: maphash.MakeSeed(), aliases: map[uint64]int32{}, shapes: map[string]int32{}, endings: map[ending]string{},
		tools: map[string]bool{}, masked: map[string]int{}, memo: map[request]result{},
	}
	for _, text := range keep {
		r.wishes = append(r.wishes, newWish(text))
	}
	return r
}

// Call returns a masked copy of c. It is built up field by field, so that one that
// is added to a call later stays out of exports until it is given a rule here.
func (r *Redactor) Call(c *capture.Call) *capture.Call {
	payload := agents.Of(c).Payload(c.Stdin.Data)
	r.learnNames(c, payload.Get(payload.Fields.Dir), payload.Get(payload.Fields.Transcript))
	r.learnPlaces(c, payload)
	if r.console = (codepage.Page{}); codepage.RuntimeOf(append([]string{c.Command.Text}, c.Command.Args...)...) == codepage.PowerShell {
		r.console.Number = c.Context.ConsoleCodePage
	}
	out := &capture.Call{
		ID: r.label(c.ID), Time: c.Time, Host: r.label(c.Host),
		Redacted: true, StartLost: c.StartLost, EndLost: c.EndLost, Altered: c.Altered,
	}
	out.Command.Text = r.command(c.Command.Text)
	for _, arg := range c.Command.Args {
		out.Command.Args = append(out.Command.Args, r.command(arg))
	}
	out.Context, out.World = r.context(c.Context), r.world(c.World)

	page := codepage.Page{Number: c.Context.CodePage}
	scan := func(field string) func(sheet) {
		return func(s sheet) { (&scanner{Redactor: r, sheet: s, stream: field}).scan() }
	}
	out.Stdin = r.maskStream(c.Stdin, page, scan(fieldStdin))
	out.Stdout = r.maskStream(c.Stdout, page, scan(fieldStdout))
	out.Stderr = r.maskStream(c.Stderr, page, func(s sheet) { r.text(s, fieldStderr, stderrStyle, r.keeps(fieldStderr)) })
	restoreLocalized(out.Stderr.Data, c.Stderr.Data, page)

	if h := c.Hook; h != nil {
		out.Hook = &capture.Definition{
			File: r.field(h.File, fieldFile, pathStyle), Line: h.Line, Scope: r.label(h.Scope), Event: r.label(h.Event),
			Matcher: r.matcher(h.Matcher), Timeout: h.Timeout, Shell: r.label(h.Shell), OnFailure: r.label(h.OnFailure), Async: h.Async,
		}
	}
	was := c.Result
	out.Result = capture.Result{
		Status: capture.Status(r.label(string(was.Status))), ExitCode: was.ExitCode, Signal: r.label(was.Signal),
		Error: r.message(was.Error), Duration: was.Duration, Interrupted: r.label(was.Interrupted),
		StdinClosed: was.StdinClosed, StdinClosedAfter: was.StdinClosedAfter, StdinUnread: was.StdinUnread,
	}
	return out
}

func (r *Redactor) maskStream(s capture.Stream, page codepage.Page, rules func(sheet)) capture.Stream {
	data := r.stream(s.Data, page, rules)
	return capture.Stream{Data: data, Size: s.Size + int64(len(data)-len(s.Data)), Kind: capture.StreamKind(r.label(string(s.Kind))), Held: s.Held}
}

func (r *Redactor) context(x capture.Context) capture.Context {
	out := capture.Context{
		Dir: r.field(x.Dir, fieldCwd, pathStyle), Project: r.field(x.Project, fieldCwd, pathStyle),
		OS: r.label(x.OS), CodePage: x.CodePage, ConsoleCodePage: x.ConsoleCodePage,
		HostVersion: r.label(x.HostVersion), HookcapVersion: r.label(x.HookcapVersion),
	}
	if len(x.Env) > 0 {
		out.Env = map[string]string{}
	}
	for _, variable := range slices.Sorted(maps.Keys(x.Env)) {
		value := x.Env[variable]
		if vocabulary().variables[variable] && localeOrFlag.In(value) {
			r.noteKept("locale and encoding variables")
		} else {
			value = r.field(value, fieldEnv, style{rest: name, punctuation: pathStyle.punctuation, wording: paths | commands})
		}
		out.Env[r.field(variable, fieldEnv, commandStyle)] = value
	}
	for _, variable := range x.EnvNames {
		out.EnvNames = append(out.EnvNames, r.field(variable, fieldEnv, commandStyle))
	}
	slices.Sort(out.EnvNames)
	return out
}

const localeOrFlag lazy.Pattern = `^(?:\d{1,2}|true|false|(?:C|POSIX|[a-z]{2,3}_[A-Z]{2})(?i:\.(?:utf-?8|sjis|euc-?(?:jp|kr)|gbk|gb\d{4,5}|big5|cp\d{3,4}|iso-?8859-?\d\d?))?)$`

// world leaves out the commit and the variables' checksums. Of a script's it keeps enough to
// tell whoever has another version, and too little to confirm a guess of what is in it.
func (r *Redactor) world(w *capture.World) *capture.World {
	if w == nil {
		return nil
	}
	out := &capture.World{
		Home: r.field(w.Home, fieldCwd, pathStyle), TranscriptSize: w.TranscriptSize, NoTranscript: w.NoTranscript,
		Interpreter: capture.File{Path: r.field(w.Interpreter.Path, fieldCommand, pathStyle)},
	}
	for _, script := range w.Scripts {
		out.Scripts = append(out.Scripts, capture.File{Path: r.field(script.Path, fieldCommand, pathStyle), Sum: r.label(script.Sum[:min(len(script.Sum), 4)])})
	}
	return out
}

func (r *Redactor) field(text, field string, st style) string {
	return r.once(request{text, field, st, r.console}, func(s sheet) { r.text(s, field, st, r.keeps(field)) })
}

// message is masked afresh each time, because its filler depends on the names that have been seen so far.
func (r *Redactor) message(text string) string {
	return string(r.mask([]byte(text), func(s sheet) { r.text(s, fieldError, messageStyle, r.keeps(fieldError)) }))
}

func (r *Redactor) count(field string, maskedBytes int) {
	if maskedBytes > 0 {
		r.masked[field] += maskedBytes
	}
}

// command also searches for secrets, because it keeps much punctuation, and a password can be made of little else.
func (r *Redactor) command(text string) string {
	if wrapped.IsObserver(text) {
		return wrapped.Observer
	}
	return r.once(request{text, fieldCommand, commandStyle, r.console}, func(s sheet) {
		r.text(s, fieldCommand, commandStyle, r.keeps(fieldCommand))
		r.catchSecrets(s)
		if !r.keeps(fieldCommand) {
			for _, at := range oddWord.Regexp().FindAllIndex(s.src, -1) {
				s.part(at[0]+1, at[1]-1).mark(prose)
			}
		}
	})
}

// oddWord is a quoted word with more punctuation than a name, a path or a filter has.
const oddWord lazy.Pattern = `'[^'\s]*[@$!#%&*?]{2}[^'\s]*'`

// matcher keeps a pattern's syntax, and the names in it that are known or kept elsewhere.
func (r *Redactor) matcher(text string) string {
	return string(r.mask([]byte(text), func(s sheet) {
		for from, to := range s.words {
			if word := text[from:to]; vocabulary().choices[fold(word)] || r.tools[word] {
				s.part(from, to).mark(fixed)
			} else if strings.HasPrefix(word, "mcp__") {
				s.part(from, from+len("mcp__")).mark(fixed)
			}
		}
		r.text(s, fieldMatcher, style{rest: name, punctuation: `|.*+?^$()[]{}\,:-`, wording: paths}, r.keeps(fieldMatcher))
	}))
}

// label passes a value that hookcap wrote itself, such as a version or a signal's
// name. The source may have been edited, so one that does not look the part is masked.
func (r *Redactor) label(text string) string {
	if vocabulary().choices[fold(text)] || labels.Regexp().MatchString(text) {
		return text
	}
	return r.field(text, "labels", idStyle)
}

const labels lazy.Pattern = `^(?:|[0-9a-f]{1,16}|cp\d+(?:-[a-z]+)+|v?\d+(?:\.\d+)+(?:[-+][-+.0-9a-z]{1,48})?|SIG[A-Z0-9]{2,6}|` +
	`linux|darwin|windows|[a-z]{3,4}bsd|pipe|socket|exited|signaled|unfinished|not-started|skill|agent|flag)$`

func (r *Redactor) noteKept(what string) {
	if !slices.Contains(r.kept, what) {
		r.kept = append(r.kept, what)
	}
}

// A Summary says what a Redactor has done.
type Summary struct {
	Masked  []Field  // the largest first
	Kept    []string // the kinds of value that were kept as structure
	Granted []string // what the user asked to keep, and was found
	Unused  []string // the same, but not found
	Secrets int      // pieces that would have been kept, but look like secrets
}

// A Field is a part of the calls, under the name that would keep it.
type Field struct {
	Name  string
	Bytes int
}

// Summary covers all the calls so far.
func (r *Redactor) Summary() Summary {
	s := Summary{Kept: slices.Sorted(slices.Values(r.kept)), Secrets: r.secrets}
	for field, n := range r.masked {
		s.Masked = append(s.Masked, Field{field, n})
	}
	slices.SortFunc(s.Masked, func(a, b Field) int { return cmp.Or(b.Bytes-a.Bytes, cmp.Compare(a.Name, b.Name)) })
	for _, w := range r.wishes {
		if w.granted {
			s.Granted = append(s.Granted, w.text)
		} else {
			s.Unused = append(s.Unused, w.text)
		}
	}
	return s
}
