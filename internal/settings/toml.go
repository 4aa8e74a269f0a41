package settings

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// maxTOMLKeys bounds the decoder, whose time grows with the square of the keys.
const maxTOMLKeys = 20000

// decodeTOML returns as much of the file as can be made out.
func (f *File) decodeTOML(src []byte) *Node {
	root := &Node{Type: Object}
	tree, table := tomlTree{}, root
	var p unstable.Parser
	for p.Reset(src); len(tree) <= maxTOMLKeys && p.NextExpression(); {
		switch e := p.Expression(); e.Kind {
		case unstable.Table:
			table = tree.reach(root, e.Key())
		case unstable.ArrayTable:
			list, key := tree.reach(root, e.Key()), e.Key()
			key.Next()
			table = &Node{Type: Object, At: int(key.Node().Raw.Offset)}
			list.Type, list.Children = Array, append(list.Children, table)
		default:
			tree.set(tree.reach(table, e.Key()), e.Value())
		}
	}
	if len(tree) > maxTOMLKeys {
		f.Report(Unreadable, DropsFile, 0, "", "cannot be read: it has more than %d keys", maxTOMLKeys)
		return nil
	}
	// Only the decoder knows TOML's rules on redefinition; only the parser, positions.
	if err := toml.Unmarshal(src, new(map[string]any)); err != nil {
		at := 0
		if decode := (*toml.DecodeError)(nil); errors.As(err, &decode) {
			at = f.offset(decode.Position())
		}
		message := strings.TrimPrefix(err.Error(), "toml: ")
		// The decoder names only the first byte of a character, such as a no-break space.
		if r, size := utf8.DecodeRune(src[min(at, len(src)):]); size > 1 {
			message = fmt.Sprintf("TOML allows %#U only inside quotes", r)
		}
		f.Report(Syntax, StopsHost, at, "", "%s", message)
	}
	return root
}

// A tomlTree indexes the members of tables, which TOML can reopen.
type tomlTree map[tomlMember]*Node

type tomlMember struct {
	table *Node
	key   string
}

// reach follows a dotted key, making tables on the way.
func (t tomlTree) reach(n *Node, keys unstable.Iterator) *Node {
	for len(t) <= maxTOMLKeys && keys.Next() {
		if items := n.Items(); len(items) > 0 {
			n = items[len(items)-1]
		}
		member := tomlMember{n, string(keys.Node().Data)}
		if t[member] == nil {
			t[member] = &Node{Type: Object, At: int(keys.Node().Raw.Offset), Key: member.key}
			n.Children = append(n.Children, t[member])
		}
		n = t[member]
	}
	return n
}

func (t tomlTree) set(n *Node, value *unstable.Node) {
	n.Text = string(value.Data)
	if value.Kind != unstable.InlineTable && value.Kind != unstable.Array && value.Raw.Length > 0 {
		n.Start, n.End = int(value.Raw.Offset), int(value.Raw.Offset+value.Raw.Length)
	}
	switch value.Kind {
	case unstable.InlineTable:
		for pairs := value.Children(); pairs.Next(); {
			t.set(t.reach(n, pairs.Node().Key()), pairs.Node().Value())
		}
	case unstable.Array:
		n.Type = Array
		for items := value.Children(); items.Next(); {
			item := &Node{Type: Object, At: max(n.At, int(items.Node().Raw.Offset))}
			t.set(item, items.Node())
			n.Children = append(n.Children, item)
		}
	case unstable.Bool:
		n.Type = Bool
	case unstable.Integer:
		i, _ := strconv.ParseInt(n.Text, 0, 64) // the decoder has reported a bad one
		n.Type, n.Text = Number, strconv.FormatInt(i, 10)
	case unstable.Float:
		n.Type = Number
	default:
		n.Type = String
	}
}
