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
type table = map[string]any

// subtable returns the table that some keys lead to, and makes those that are missing.
func subtable(t table, keys ...string) table {
	for _, key := range keys {
		if _, ok := t[key].(table); !ok {
			t[key] = table{}
		}
		t = t[key].(table)
	}
	return t
}

// overrides applies Codex's flags in order. Each replaces the value at its path.
func overrides(args common.Args) table {
	root, given := table{}, args.Options("-c", "--config", "--enable", "--disable")
	for _, o := range given {
		if path, text, ok := strings.Cut(o.Value, "="); ok && o.Name != "--enable" && o.Name != "--disable" {
			keys := strings.Split(strings.TrimSpace(path), ".")
			subtable(root, keys[:len(keys)-1]...)[keys[len(keys)-1]] = parseValue(strings.TrimSpace(text))
		}
	}
	// Feature flags win over -c, and --disable over --enable, wherever they stand.
	for _, name := range []string{"--enable", "--disable"} {
		for _, o := range given {
			if o.Name == name {
				subtable(root, "features")[o.Value] = name == "--enable"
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

// pairs returns the members of a table, each as KEY=VALUE.
func pairs(t table) (all []string) {
	for _, key := range slices.Sorted(maps.Keys(t)) {
		name := key
		if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r != '_' && (r > unicode.MaxASCII || !unicode.IsLetter(r)) }) {
			name = quote(key)
		}
		all = append(all, name+"="+inline(t[key]))
	}
	return all
}

// inline writes a value on one line.
func inline(value any) string {
	switch v := value.(type) {
	case string:
		return quote(v)
	case table:
		return "{" + strings.Join(pairs(v), ",") + "}"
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
