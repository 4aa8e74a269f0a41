package swap

import (
	"bytes"
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"hookcap/internal/agent/claude"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// Property tests are seeded, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

var route = prefixOf(claude.Agent)

const localName = "settings.local.json"

// A writer spells JSON in every way that editors and people do.
type writer struct{ t *rapid.T }

func pick[T any](w writer, from ...T) T { return rapid.SampledFrom(from).Draw(w.t, "choice") }

func (w writer) space() string { return pick(w, "", "", " ", "\n  ", "\r\n\t", "\n\n") }

func (w writer) text() string {
	text := "x"
	for range pick(w, 0, 1, 3, 6) {
		text += pick(w, " ", "'", `"`, `\`, "/", "$input", "%a%", "é", "表", "😀", "’", "\n", "a.sh", "--", "<", "e")
	}
	return text
}

func (w writer) string(text string) string {
	out := `"`
	for _, r := range text {
		switch plain := settings.Quote(string(r)); pick(w, 0, 0, 1, 2) {
		case 0:
			out += plain[1 : len(plain)-1]
		case 1:
			out += strings.ReplaceAll(plain[1:len(plain)-1], "/", `\/`)
		default:
			for _, unit := range utf16.Encode([]rune{r}) {
				out += fmt.Sprintf(pick(w, `\u%04x`, `\u%04X`), unit)
			}
		}
	}
	return out + `"`
}

func (w writer) list(brackets string, items ...string) string {
	for i, item := range items {
		items[i] = w.space() + item + w.space()
	}
	return brackets[:1] + strings.Join(items, ",") + w.space() + brackets[1:]
}

func (w writer) field(name, value string) string {
	return settings.Quote(name) + w.space() + ":" + w.space() + value
}

func (w writer) object(fields ...string) string {
	return w.list("{}", rapid.Permutation(fields).Draw(w.t, "order")...)
}

func (w writer) some(item func() string) (items []string) {
	for range pick(w, 0, 1, 2) {
		items = append(items, item())
	}
	return items
}

func (w writer) hook() string {
	fields := []string{w.field("type", `"command"`), w.field("command", w.string(w.text())), w.field("timeout", "5.0")}
	switch pick(w, "shell", "exec", "powershell") {
	case "exec":
		fields = append(fields, w.field("args", w.list("[]", w.some(func() string { return w.string(w.text()) })...)))
	case "powershell":
		fields = append(fields, w.field("shell", `"powershell"`))
	}
	return w.object(fields...)
}

func (w writer) settings() []byte {
	var fields []string
	if pick(w, true, true, false) {
		groups := w.some(func() string { return w.object(w.field("hooks", w.list("[]", w.some(w.hook)...))) })
		fields = append(fields, w.field("hooks", w.object(w.field("Stop", w.list("[]", groups...)))))
	}
	if pick(w, true, false) {
		env := pick(w, nil, []string{`"A":"b"`})
		if pick(w, true, false) {
			env = append(env, w.field(route.variable, w.string(pick(w, "", "/my/sandbox -x", strings.Repeat("/long", 80)))))
		}
		fields = append(fields, w.field("env", w.object(env...)))
	}
	body := pick(w, w.object(fields...), w.object(fields...), w.object(fields...), "")
	return pick(w, []byte(pick(w, "", settings.UTF8BOM)+w.space()+body+w.space()), []byte(body), []byte(body), nil)
}

func wrapAll(proxy wrapped.Proxy) wrapper {
	return func(_ string, e wrapped.Entry) (wrapped.Entry, bool) { return proxy.Wrap(e), true }
}

func swapAll(content []byte, proxy wrapped.Proxy) ([]byte, error) {
	content, err := rewrap(localName, content, wrapAll(proxy))
	if err != nil {
		return nil, err
	}
	return route.set(content, func(u undo) (string, error) { return "/state/shim/" + string(u) + "/" + shimName, nil })
}

func swapOut(content []byte) ([]byte, error) {
	content, err := rewrap(localName, content, wrapNone)
	if u, swapped := route.undoFor(record{}, content); err == nil && swapped {
		return route.remove(content, u)
	}
	return content, err
}

func hooksOf(path string, content []byte) (entries []wrapped.Entry, wrappedCount int) {
	for _, h := range settings.Parse(route.Interpret, path, settings.Local, content).Hooks {
		entries = append(entries, h.Entry)
		if h.Wrapped {
			wrappedCount++
		}
	}
	return entries, wrappedCount
}

func TestSwapThenUndoGivesTheSameBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := writer{t}
		before := w.settings()
		proxy := wrapped.Proxy{Binary: "/" + w.text(), Host: "claude", Windows: pick(w, true, false), GitBash: pick(w, true, false)}
		swapped, err := swapAll(before, proxy)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := hooksOf(localName, before)
		got, wrappedCount := hooksOf(localName, swapped)
		if prefix, _ := route.in(swapped); !isShim(prefix) || wrappedCount != len(want) || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q\nwas swapped to\n%q", before, swapped)
		}
		if again, err := swapAll(swapped, proxy); err != nil || !bytes.Equal(again, swapped) {
			t.Fatalf("%q\nwas swapped again to\n%q, %v", swapped, again, err)
		}
		if after, err := swapOut(swapped); err != nil || !bytes.Equal(after, before) || (after == nil) != (before == nil) {
			t.Fatalf("%q\ncame back as\n%q, %v", before, after, err)
		}
	})
}

func FuzzSwapThenUndo(f *testing.F) {
	f.Add([]byte(`{"env":{},"env":{"a":"b"},"hooks":{"Stop":[{"hooks":[{"type":"command","command":"\ud800\u00e9` + "\xff" + `","args":[ ]},{"type":"command","command":"\/\ud83d\ude00\udc00'"}]}]}}`))
	f.Add([]byte("\u3000\n"))
	f.Fuzz(func(t *testing.T, before []byte) {
		swapped, err := swapAll(before, wrapped.Proxy{Binary: "/h", Host: "claude", GitBash: len(before)%2 == 0})
		if err != nil || mayHoldSwap(before) {
			return
		}
		if after, err := swapOut(swapped); err != nil || !bytes.Equal(after, before) {
			t.Fatalf("%q\ncame back as\n%q, %v", before, after, err)
		}
	})
}

const frontMatterHead = "---\nname: s\nhooks:\n  Stop:\n    - hooks:\n"

func TestFrontMatterEntries(t *testing.T) {
	for name, c := range map[string]struct {
		entries string
		wrapped int
	}{
		"plain":          {"        - type: command\n          command: a b # why\n          args: []\n", 1},
		"on the dash":    {"        - command: 'it''s'\n          type: command\n", 1},
		"block scalar":   {"        - type: command\n          command: |\n            a\n\n            # b\n\n          timeout: 5\n", 1},
		"lists":          {"      - args:\n        - a\n        # c\n        - \"b\"\n        command: x\n        type: command\n      - type: command\n        command: y\n        args: [\n          z\n        ]\n", 2},
		"flow style":     {"        - {type: command, command: x}\n        - type: command\n          command: y\n", 1},
		"shared by name": {"        - type: command\n          command: &c x\n        - type: command\n          command: *c\n", 1},
	} {
		for _, save := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return settings.UTF8BOM + strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			before := []byte(save(frontMatterHead + c.entries + "---\nBody\n" + keptMark + "\n"))
			swapped, _ := rewrap("SKILL.md", before, wrapAll(wrapped.Proxy{Binary: "/h", Host: "claude"}))
			want, _ := hooksOf("SKILL.md", before)
			if got, count := hooksOf("SKILL.md", swapped); count != c.wrapped || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %d wrapped, want %d:\n%s", name, count, c.wrapped, swapped)
			}
			if after, _ := rewrap("SKILL.md", swapped, wrapNone); !bytes.Equal(after, before) {
				t.Errorf("%s came back as\n%s", name, after)
			}
		}
	}
}

func FuzzFrontMatter(f *testing.F) {
	f.Add("        - type: command\n          command: >\n            a\n          args:\n          - b\n")
	f.Fuzz(func(t *testing.T, entries string) {
		before := []byte(frontMatterHead + entries + "---\n")
		swapped := wrapFrontMatter(before, wrapAll(wrapped.Proxy{Binary: "/h", Host: "claude"}))
		if after := unwrapFrontMatter(swapped); !bytes.Equal(after, before) && !strings.Contains(entries, keptMark) {
			t.Fatalf("%q came back as %q", before, after)
		}
	})
}
