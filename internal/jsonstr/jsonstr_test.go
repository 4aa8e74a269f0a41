package jsonstr_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/jsonstr"
)

func TestNext(t *testing.T) {
	for text, want := range map[string]struct {
		r    rune
		size int
	}{
		`ab`: {'a', 1}, `あa`: {'あ', 3}, `\na`: {'\n', 2}, `\\n`: {'\\', 2}, `\u00e9a`: {'é', 6},
		`\ud83d\ude80`: {'🚀', 12}, `\ud83d\n`: {0xd83d, 6}, `\x`: {'\\', 1}, `\u00`: {'\\', 1}, `\`: {'\\', 1},
	} {
		if r, size := jsonstr.Next([]byte(text)); r != want.r || size != want.size {
			t.Errorf("%s starts with %q in %d bytes, want %q in %d", text, r, size, want.r, want.size)
		}
	}
}

func TestVisible(t *testing.T) {
	if got := jsonstr.Visible([]byte("\"あ\x7f\u202e\U000e0041🚀\"\n")); string(got) != `"あ\u007f\u202e\udb40\udc41🚀"`+"\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzStrings(f *testing.F) {
	f.Add("a\"\\\n\x00é\u202e\U000e0041", []byte(`\ud83d\ude80\u00`))
	f.Fuzz(func(t *testing.T, text string, rest []byte) {
		for len(rest) > 0 {
			_, size := jsonstr.Next(rest)
			if size < 1 || size > len(rest) {
				t.Fatalf("%q starts with a character of %d bytes", rest, size)
			}
			rest = rest[size:]
		}
		text = strings.ToValidUTF8(text, "")
		data := jsonstr.Visible(jsonstr.Set([]byte(`{"a":"", "b":1}`), "a", text))
		var read []rune
		for inside := []byte(strings.TrimSuffix(string(data[len(`{"a":"`):]), `", "b":1}`)); len(inside) > 0; {
			r, size := jsonstr.Next(inside)
			read, inside = append(read, r), inside[size:]
		}
		if !gjson.ValidBytes(data) || string(read) != text {
			t.Errorf("%q is written as %s, and read as %q", text, data, string(read))
		}
	})
}
