package codex

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"hookcap/internal/agent/common"

	"github.com/pelletier/go-toml/v2"
)

// A table is a TOML table. It holds the user's own -c values, which can be anything.
type table map[string]any

// table returns the table under a key, and makes one if there is none.
func (t table) table(key string) table {
	switch sub := t[key].(type) {
	case table:
		return sub
	case map[string]any:
		return sub
	}
	sub := table{}
	t[key] = sub
	return sub
}

// overrides applies Codex's flags in order. Each replaces the value at its path.
func overrides(args common.Args) table {
	root, given := table{}, args.Options("-c", "--config", "--enable", "--disable")
	for _, o := range given {
		if path, text, ok := strings.Cut(o.Value, "="); ok && o.Name != "--enable" && o.Name != "--disable" {
			keys, t := strings.Split(strings.TrimSpace(path), "."), root
			for _, key := range keys[:len(keys)-1] {
				t = t.table(key)
			}
			t[keys[len(keys)-1]] = parseValue(strings.TrimSpace(text))
		}
	}
	// Feature flags win over -c, and --disable over --enable, wherever they stand.
	for _, name := range []string{"--enable", "--disable"} {
		for _, o := range given {
			if o.Name == name {
				root.table("features")[o.Value] = name == "--enable"
			}
		}
	}
	return root
}

// parseValue takes what is not TOML for a string, as Codex does.
func parseValue(text string) any {
	var doc struct{ V any }
	if err := toml.Unmarshal([]byte("V = "+text), &doc); err != nil {
		return strings.Trim(text, `"'`)
	}
	return doc.V
}

func (t table) document() []byte { return []byte(strings.Join(t.pairs(), "\n")) }

func (t table) pairs() []string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(t)) {
		name := key
		if key == "" || strings.TrimLeft(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz_") != "" || !isASCII(key) {
			name = quote(key)
		}
		pairs = append(pairs, name+"="+inline(t[key]))
	}
	return pairs
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}

// inline writes a value on one line.
func inline(value any) string {
	switch v := value.(type) {
	case string:
		return quote(v)
	case map[string]any:
		return inline(table(v))
	case table:
		return "{" + strings.Join(v.pairs(), ",") + "}"
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = inline(item)
		}
		return "[" + strings.Join(items, ",") + "]"
	case uint64:
		return inline(int64(min(v, math.MaxInt64)))
	}
	line, _ := toml.Marshal(table{"v": value}) // a scalar that came from TOML
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = "))
}

// quote also escapes all that is special to cmd.exe, which is between hookcap and
// an agent that npm has installed on Windows.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		if unicode.IsControl(r) || strings.ContainsRune(`"\%!^&|<>`, r) {
			fmt.Fprintf(&b, `\u%04X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
}
