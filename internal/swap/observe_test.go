package swap

import (
	"math/rand/v2"
	"strings"
	"testing"

	"hookcap/internal/settings"
)

func TestObserversComeOutByteForByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shapes := []string{
		`{_}`, `{_"hooks"_:_{_}_}`, `{_"a"_:_1_,_"hooks"_:_{_"A"_:_[_]_}_}`, `{_"hooks"_:_{_"B"_:_[_{"hooks":[]}_]_,_"X"_:_[_]_}_,_"z":1_}`, `{"hooks":{"A":null}_}`,
	}
	for range 500 {
		before := shapes[random.IntN(len(shapes))]
		for strings.Contains(before, "_") {
			before = strings.Replace(before, "_", []string{"", " ", "\r\n\t", "\n\n  "}[random.IntN(4)], 1)
		}
		added, err := addObservers([]byte(before), []string{"A", "B", "C"})
		if root, _ := settings.ParseJSON(added); err != nil || len(root.Get("hooks", "C").Items()) != 1 {
			t.Fatalf("%q became %q: %v", before, added, err)
		}
		if after, err := removeObservers(added); err != nil || string(after) != before {
			t.Fatalf("%q came back as %q: %v", before, after, err)
		}
	}
}
