package render

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/phrase"
)

// The page is fixed text and one block of JSON, which its script draws as text nodes. So it needs no
// html/template, whose reflection would keep the linker from pruning the binary that every hook call loads.
var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

// A page holds the latest calls, and the very latest in more detail. docs/view.md gives these limits.
const (
	pageCalls = 20_000
	pageBytes = 48 << 20
	fullBytes = 6 << 20 // of the latest actions, whose texts are cut at shownBytes

	olderText        = 1 << 10 // is kept of each text of an older action
	olderProblemText = 8 << 10 // the same, unless all went well
)

// A Timeline is the page of hookcap view. It can be read while actions are being added.
type Timeline struct {
	Filtered bool // the capture may hold other calls
	Title    string
	Masked   bool
	Live     bool // the page asks the server that it came from for updates

	mu      sync.Mutex
	notes   []string
	kept    []*encodedAction // in the order of their last change
	byKey   map[string]*encodedAction
	version int // counts the changes
	older   int // how many of kept have lost their full form

	calls, dropped int
	size, fullSize int
}

type encodedAction struct {
	key            string
	version, calls int
	full, short    jsontext.Value // both are nil once a later version has been added
}

func (e *encodedAction) best() jsontext.Value {
	if e.full != nil {
		return e.full
	}
	return e.short
}

// Note puts a remark at the top of the page, such as that the log is damaged.
func (t *Timeline) Note(text string) {
	const maxNotes = 8
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.notes) < maxNotes && !slices.Contains(t.notes, text) {
		t.notes, t.version = append(t.notes, text), t.version+1
	}
}

// Add adds an action, or replaces one that has gained a call.
// The file is the capture for its commands to name, or "" for the project's log.
func (t *Timeline) Add(calls []Shown, file string) (err error) {
	action := newPageAction(calls, file)
	e := &encodedAction{key: action.Key, calls: len(calls)}
	limit := olderProblemText
	if action.Tone == toneOK {
		limit = olderText
	}
	if e.full, err = encodeForPage(action, shownBytes); err != nil {
		return err
	}
	if e.short, err = encodeForPage(action, limit); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byKey == nil {
		t.byKey = map[string]*encodedAction{}
	} else if earlier := t.byKey[e.key]; earlier != nil {
		t.forget(earlier)
	}
	t.version++
	e.version, t.byKey[e.key], t.kept = t.version, e, append(t.kept, e)
	t.calls, t.size, t.fullSize = t.calls+e.calls, t.size+len(e.short), t.fullSize+len(e.full)
	for ; t.fullSize > fullBytes; t.older++ {
		t.fullSize, t.kept[t.older].full = t.fullSize-len(t.kept[t.older].full), nil
	}
	for len(t.kept) > 1 && (t.calls > pageCalls || t.size > pageBytes) {
		t.dropped += t.kept[0].calls
		t.forget(t.kept[0])
		t.kept, t.older = t.kept[1:], max(0, t.older-1)
	}
	return nil
}

func (t *Timeline) forget(e *encodedAction) {
	if e.short != nil {
		delete(t.byKey, e.key)
		t.calls, t.size, t.fullSize = t.calls-e.calls, t.size-len(e.short), t.fullSize-len(e.full)
		e.calls, e.full, e.short = 0, nil, nil
	}
}

// Calls returns the number of calls in the page, and of the earlier ones that it had no room for.
func (t *Timeline) Calls() (held, dropped int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.calls, t.dropped
}

// encodeForPage returns v as JSON, with each string escaped and cut at a limit in bytes.
// A cut string ends with a NUL and the size of the rest. Escaping leaves no other NUL.
func encodeForPage(v any, limit int) (jsontext.Value, error) {
	return json.Marshal(v, jsontext.EscapeForHTML(true), json.WithMarshalers(json.MarshalToFunc(func(enc *jsontext.Encoder, text string) error {
		if len(text) <= limit {
			return enc.WriteToken(jsontext.String(phrase.Block(text)))
		}
		end := limit
		for end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		return enc.WriteToken(jsontext.String(phrase.Block(text[:end]) + "\x00" + phrase.Size(int64(len(text)-end))))
	})))
}

// Changes returns the changes from a number on, as one line of JSON or nil, and the number to ask for next.
// From 0 is all there is.
func (t *Timeline) Changes(from int) (data []byte, next int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if from > t.version {
		return nil, from
	}
	about, _ := encodeForPage(struct { // strings and numbers cannot fail
		Title    string   `json:"title"`
		Masked   bool     `json:"masked"`
		Live     bool     `json:"live"`
		Filtered bool     `json:"filtered"`
		Notes    []string `json:"notes"`
		Dropped  int      `json:"dropped"`
		Next     int      `json:"next"`
	}{t.Title, t.Masked, t.Live, t.Filtered, t.notes, t.dropped, t.version + 1}, olderText)
	if from == 0 {
		data = make([]byte, 0, t.size+t.fullSize+len(t.kept)+1<<10)
	}
	data = fmt.Appendf(data, `{"about":%s,"actions":[`, []byte(about))
	separator := ""
	for _, e := range t.kept {
		if e.version >= from && e.short != nil {
			data, separator = append(append(data, separator...), e.best()...), ","
		}
	}
	return append(data, "]}"...), t.version + 1
}

// WriteTo writes the page as one file, which fetches nothing.
func (t *Timeline) WriteTo(w io.Writer) (int64, error) {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	policy := joined("; ", "default-src 'none'", "script-src "+hash(pageJS), "style-src "+hash(pageCSS), "img-src data:", when(t.Live, "connect-src 'self'"),
		"base-uri 'none'", "form-action 'none'", "require-trusted-types-for 'script'", "trusted-types 'none'")
	head, tail, _ := strings.Cut(strings.NewReplacer("{{policy}}", policy, "{{style}}", pageCSS, "{{script}}", pageJS).Replace(pageHTML), "{{data}}")
	data, _ := t.Changes(0)
	return io.Copy(w, io.MultiReader(strings.NewReader(head), bytes.NewReader(data), strings.NewReader(tail)))
}
