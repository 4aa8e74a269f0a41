package codex

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestOverrides(t *testing.T) {
	for args, want := range map[string]string{
		`exec -c a.b=1 -ca.c=x --config=a.d=[1.5,true] go`:  `{a={b=1,c="x",d=[1.5,true]}}`,
		`-c a.b=1 --config a={c=2} -c=a.d.e='x=y'`:          `{a={c=2,d={e="x=y"}}}`,
		`-c a=1 -c a.b=1979-05-27 -c broken -- -c z=1`:      `{a={b=1979-05-27}}`,
		`--disable hooks --enable hooks -c features.x=true`: `{features={hooks=false,x=true}}`,
		`--color never --configure=a=1 -c`:                  `{}`,
	} {
		if got := inline(overrides(strings.Fields(args))); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestInlineKeepsAnyTextAndHidesItFromShells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := map[string]any{}
		for key, value := range rapid.MapOf(rapid.String(), rapid.String()).Draw(t, "pairs") {
			want[key] = []any{value}
		}
		line := inline(want)
		if diff := cmp.Diff(any(want), parseValue(line)); diff != "" || strings.ContainsAny(line, "%!^&|<>\r\n\x00") {
			t.Fatalf("%s\n%s", line, diff)
		}
	})
}

// FuzzOverrides checks that the table which some flags give comes back from the one flag that replaces them.
func FuzzOverrides(f *testing.F) {
	f.Add("-c\na.b=[1,{c='x'}]\n--config=a.d=1979-05-27\n--disable\nhooks\n-ca.b.e=%x")
	f.Fuzz(func(t *testing.T, args string) {
		if !utf8.ValidString(args) {
			return // Codex refuses such an argument
		}
		line := inline(overrides(strings.Split(args, "\n")))
		if again := inline(parseValue(line)); again != line {
			t.Errorf("%s comes back as %s", line, again)
		}
	})
}
