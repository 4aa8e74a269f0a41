package mask

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"hookcap/internal/jsonstr"
)

// The fields outside a payload, as a user names them to keep them.
const (
	fieldStdin   = "hook.stdin"
	fieldStdout  = "hook.stdout"
	fieldStderr  = "hook.stderr"
	fieldCommand = "hook.command"
	fieldCwd     = "hook.cwd"
	fieldEnv     = "hook.env"
	fieldFile    = "hook.file"
	fieldMatcher = "hook.matcher"
	fieldError   = "hook.error"
)

// A wish is something that the user asked to keep. It counts as a path and as a word.
type wish struct {
	text    string
	path    []string
	granted bool
}

func newWish(text string) *wish {
	path := strings.Split(strings.NewReplacer("[]", "", "[", ".", "]", "").Replace(strings.TrimPrefix(text, "$.")), ".")
	return &wish{text: text, path: path}
}

// follow returns how many parts of the wish's path the steps have matched, or -1
// if they lead elsewhere. An index may be left out, and * matches any step.
func (w *wish) follow(steps []step) (matched int) {
	for _, s := range steps {
		if matched == len(w.path) {
			break
		}
		switch part := w.path[matched]; {
		case part == "*" && len(w.path) > 1, s.index < 0 && part == s.name, s.index >= 0 && part == strconv.Itoa(s.index):
			matched++
		case s.index < 0:
			return -1
		}
	}
	return matched
}

// keeps reports whether the user asked for a field outside the payload.
func (r *Redactor) keeps(field string) bool {
	return r.grant(func(w *wish) bool { return w.text == field })
}

// keepsPath reports whether the user asked for a JSON value, or for one that holds it.
func (r *Redactor) keepsPath(steps []step) bool {
	return r.grant(func(w *wish) bool { return w.follow(steps) == len(w.path) })
}

// leadsToKept reports whether the user has spelt out the last step on the way to a value.
func (r *Redactor) leadsToKept(steps []step) bool {
	return slices.ContainsFunc(r.wishes, func(w *wish) bool {
		matched := w.follow(steps)
		return matched > 0 && w.path[matched-1] == steps[len(steps)-1].name
	})
}

func (r *Redactor) grant(applies func(*wish) bool) (granted bool) {
	for _, w := range r.wishes {
		if applies(w) {
			w.granted, granted = true, true
		}
	}
	return granted
}

// spareWords keeps the user's words wherever they stand. The punctuation on either
// side stays too: as filler it would join a word to its neighbour, and a guard's \b would miss it.
func (r *Redactor) spareWords(s sheet) {
	for _, w := range r.wishes {
		for _, form := range slices.Compact([]string{w.text, jsonstr.Inside(w.text)}) {
			for from := range indexes(s.src, []byte(form)) {
				to := from + len(form)
				if !s.isWhole(from, to) {
					continue
				}
				if from > 0 && isPunctuation(s.src[from-1]) {
					from--
				}
				if to < len(s.src) && isPunctuation(s.src[to]) {
					to++
				}
				if w.granted = true; utf8.Valid(s.src[from:to]) { // or else it ends inside a character
					s.part(from, to).mark(spared)
				}
			}
		}
	}
}

func isPunctuation(b byte) bool { return '!' <= b && b <= '~' && !isWordByte(b) }
