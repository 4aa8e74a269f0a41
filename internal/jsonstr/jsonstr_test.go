package jsonstr_test

import (
	"testing"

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
