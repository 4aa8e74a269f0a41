package world

import (
	"bytes"
	"slices"
	"strings"

	"hookcap/internal/jsonstr"
	"hookcap/internal/shell"
)

// A Move says that a folder is now elsewhere.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Moves rebase the paths in a text. Where several fit a path, the longest does.
type Moves []Move

// Add returns the moves with one more, unless one of its ends is not known or From has a move already.
// Add a folder that has not moved too: it may lie inside one that has.
func (m Moves) Add(from, to string) Moves {
	if from == "" || to == "" || slices.ContainsFunc(m, func(old Move) bool { return old.From == from }) {
		return m
	}
	m = append(slices.Clone(m), Move{from, to})
	slices.SortStableFunc(m, func(a, b Move) int { return len(b.From) - len(a.From) })
	return m
}

// Real returns the moves of the folders that have not stayed, or nil.
func (m Moves) Real() (moved Moves) {
	for _, move := range m {
		if move.From != move.To {
			moved = append(moved, move)
		}
	}
	return moved
}

// Back returns the moves that undo m, and leave alone what m would have moved.
func (m Moves) Back() (back Moves) {
	for _, move := range m {
		back = back.Add(move.To, move.From)
	}
	for _, move := range m {
		back = back.Add(move.From, move.From)
	}
	return back
}

// Path rebases one path, or a list of them such as PATH.
func (m Moves) Path(path string) string {
	return string(m.replace([]byte(path), syntax{stops: ";"}))
}

// JSON rebases the paths in JSON text, or in what was meant to be. All other bytes stay.
func (m Moves) JSON(data []byte) []byte {
	return m.replace(data, syntax{stops: " \"'\n;&|", escaped: true})
}

// Text rebases the paths in a program's output, whether that is JSON or not.
func (m Moves) Text(data []byte) []byte {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return m.JSON(data)
	}
	return m.replace(data, syntax{stops: " \"'\r\n"})
}

// Shell rebases the paths in a command line, and quotes them where they now need it.
func (m Moves) Shell(text string, powerShell bool) string {
	return string(m.replace([]byte(text), syntax{stops: " \"'\n;&|<>)", quote: func(open byte, path string) string {
		path = strings.ReplaceAll(path, `\`, "/") // every shell on Windows takes these
		switch {
		case powerShell && open == '"':
			return strings.NewReplacer("`", "``", "$", "`$", `"`, "`\"").Replace(path)
		case powerShell && open == '\'':
			return strings.ReplaceAll(path, "'", "''")
		case powerShell:
			return strings.NewReplacer("`", "``", "$", "`$", `"`, "`\"", "'", "`'", " ", "` ", ";", "`;", "&", "`&", "|", "`|", "(", "`(", ")", "`)").Replace(path)
		case open == '"':
			return strings.NewReplacer("`", "\\`", "$", `\$`, `"`, `\"`).Replace(path)
		case open == '\'':
			return strings.ReplaceAll(path, "'", `'\''`)
		}
		return shell.Quote(path)
	}}))
}

// openQuote returns the quotation mark that is open after some more of a command line, or 0.
func openQuote(open byte, text []byte) byte {
	for _, b := range text {
		if b == open {
			open = 0
		} else if open == 0 && (b == '"' || b == '\'') {
			open = b
		}
	}
	return open
}

// A syntax says how paths stand in a kind of text.
type syntax struct {
	stops   string                              // end a path, though a space does not end one that opens a quotation
	escaped bool                                // as in JSON
	quote   func(open byte, path string) string // writes a path where a quotation mark, or 0, is open
}

func (s syntax) spell(path string) string {
	if s.escaped {
		return jsonstr.Inside(path)
	}
	return path
}

func (m Moves) replace(text []byte, s syntax) []byte {
	type form struct {
		from []byte
		to   string
	}
	var forms []form
	var starts [256]bool
	for _, move := range m {
		for _, spelling := range Spellings(move.From) {
			if from := []byte(s.spell(spelling)); bytes.Contains(text, from) {
				forms, starts[from[0]] = append(forms, form{from, move.To}), true
				if move.From == move.To {
					forms[len(forms)-1].to = spelling
				}
			}
		}
	}
	if forms == nil {
		return text
	}
	out, open, read := make([]byte, 0, len(text)), byte(0), 0
	for at := 0; at < len(text); {
		i := -1
		if starts[text[at]] {
			i = slices.IndexFunc(forms, func(f form) bool {
				return bytes.HasPrefix(text[at:], f.from) && StandsAlone(text, at, at+len(f.from))
			})
		}
		if i < 0 {
			out, at = append(out, text[at]), at+1
			continue
		}
		from, to := forms[i].from, forms[i].to
		if s.quote != nil && string(from) != to {
			open, read = openQuote(open, text[read:at]), at
			out = append(out, s.quote(open, to)...)
		} else {
			out = append(out, s.spell(to)...)
		}
		quoted := at == 0 && s.quote == nil || at > 0 && (text[at-1] == '"' || text[at-1] == '\'')
		if at += len(from); bytes.ContainsRune(from, '\\') && !strings.Contains(to, `\`) {
			out, at = s.turnSlashes(out, text, at, quoted)
		}
	}
	return out
}

// turnSlashes copies the rest of a Windows path to out, with forward slashes. It returns where the path ends.
func (s syntax) turnSlashes(out, text []byte, at int, quoted bool) ([]byte, int) {
	separator := []byte(s.spell(`\`))
	for at < len(text) {
		switch b := text[at]; {
		case bytes.HasPrefix(text[at:], separator):
			out, at = append(out, '/'), at+len(separator)
		case b == '\\' && !bytes.HasPrefix(text[at:], []byte(`\u`)), strings.IndexByte(s.stops, b) >= 0 && (b != ' ' || !quoted):
			return out, at
		default:
			out, at = append(out, b), at+1
		}
	}
	return out, at
}
