package settings

import (
	"errors"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// maxTOMLKeys bounds the decoder, whose time grows with the square of the keys.
const maxTOMLKeys = 20000

// decodeTOML returns as much of the file as can be made out.
func (f *File) decodeTOML(src []byte) *node {
	root := &node{kind: object}
	tree, table := tomlTree{}, root
	var p unstable.Parser
	for p.Reset(src); len(tree) <= maxTOMLKeys && p.NextExpression(); {
		switch e := p.Expression(); e.Kind {
		case unstable.Table:
			table = tree.reach(root, e.Key())
		case unstable.ArrayTable:
			list, key := tree.reach(root, e.Key()), e.Key()
			key.Next()
			table = &node{kind: object, at: int(key.Node().Raw.Offset)}
			list.kind, list.children = array, append(list.children, table)
		default:
			tree.set(tree.reach(table, e.Key()), e.Value())
		}
	}
	if len(tree) > maxTOMLKeys {
		f.report(Unreadable, DropsFile, 0, "", "cannot be read: it has more than %d keys", maxTOMLKeys)
		return nil
	}
	// Only the decoder knows TOML's rules on redefinition; only the parser, positions.
	if err := toml.Unmarshal(src, new(map[string]any)); err != nil {
		at := 0
		if decode := (*toml.DecodeError)(nil); errors.As(err, &decode) {
			at = f.offset(decode.Position())
		}
		f.report(Syntax, StopsHost, at, "", "%s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	return root
}

// A tomlTree indexes the members of tables, which TOML can reopen.
type tomlTree map[tomlMember]*node

type tomlMember struct {
	table *node
	key   string
}

// reach follows a dotted key, making tables on the way.
func (t tomlTree) reach(n *node, keys unstable.Iterator) *node {
	for len(t) <= maxTOMLKeys && keys.Next() {
		if items := n.items(); len(items) > 0 {
			n = items[len(items)-1]
		}
		member := tomlMember{n, string(keys.Node().Data)}
		if t[member] == nil {
			t[member] = &node{kind: object, at: int(keys.Node().Raw.Offset), key: member.key}
			n.children = append(n.children, t[member])
		}
		n = t[member]
	}
	return n
}

func (t tomlTree) set(n *node, value *unstable.Node) {
	n.text = string(value.Data)
	switch value.Kind {
	case unstable.InlineTable:
		for pairs := value.Children(); pairs.Next(); {
			t.set(t.reach(n, pairs.Node().Key()), pairs.Node().Value())
		}
	case unstable.Array:
		n.kind = array
		for items := value.Children(); items.Next(); {
			item := &node{kind: object, at: max(n.at, int(items.Node().Raw.Offset))}
			t.set(item, items.Node())
			n.children = append(n.children, item)
		}
	case unstable.Bool:
		n.kind = boolean
	case unstable.Integer:
		i, _ := strconv.ParseInt(n.text, 0, 64) // the decoder has reported a bad one
		n.kind, n.text = number, strconv.FormatInt(i, 10)
	case unstable.Float:
		n.kind = number
	default:
		n.kind = text
	}
}
