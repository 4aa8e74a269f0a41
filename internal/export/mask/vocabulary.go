package mask

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
)

//go:embed vocabulary.txt
var vocabularyText string

// A kind is a class of phrases.
type kind uint8

const (
	paths    kind = 1 << iota // folders, programs and extensions that everybody has
	commands                  // the words of shells and interpreters
	messages                  // the fixed wording of their errors
)

// A phrase is matched whatever its letter case. In its text, # stands for up to six digits, and @ for up to three.
type phrase struct {
	text string
	lead int // bytes before its first word
	kind kind
}

// known holds all the text that is structure, and so may be kept.
type known struct {
	keys       map[string]bool // members' names, folded
	choiceKeys map[string]bool // those whose value is one of a fixed set
	choices    map[string]bool
	variables  map[string]bool     // those that a capture records by value
	places     map[string]string   // the section that lists each dotted path
	phrases    map[string][]phrase // by firstLetters
	localized  []string            // errors' wording that is not ASCII
}

var vocabulary = sync.OnceValue(func() *known {
	k := &known{keys: map[string]bool{}, choiceKeys: map[string]bool{}, choices: map[string]bool{}, variables: map[string]bool{}, places: map[string]string{}, phrases: map[string][]phrase{}}
	section := ""
	for line := range strings.Lines(vocabularyText) {
		line = strings.TrimSpace(line)
		if title, ok := strings.CutPrefix(line, "== "); ok {
			section = title
		} else if line != "" && !strings.HasPrefix(line, "// ") {
			for entry := range strings.SplitSeq(line, " | ") {
				k.add(section, entry)
			}
		}
	}
	for _, variable := range slices.Concat(environ.Encoding, agents.Variables()) {
		k.add("commands", variable)
		k.variables[variable] = true
	}
	for _, a := range agents.All() {
		h := a.Facts()
		k.add("choices", h.Name)
		k.addMembers(h.Output)
		for _, event := range h.Events {
			k.addEvent(h.On(event.Name), event)
		}
	}
	return k
})

// addEvent adds the names in an event's payload and in its answer.
func (k *known) addEvent(h *agent.Facts, event agent.Event) {
	k.add("choices", event.Name)
	k.add("messages", event.Name)
	k.addMembers(event.Output)
	k.addMembers(event.Specific)
	for _, place := range [][2]string{{"names", h.Fields.Event}, {"names", h.Fields.Tool}, {"measures", h.Fields.Time}} {
		if place[1] != "" {
			k.add(place[0], place[1])
		}
	}
	for _, path := range slices.Concat(h.Fields.Top(), h.Fields.Files, h.Fields.Texts) {
		for name := range strings.SplitSeq(path, ".") {
			k.add("keys", name)
		}
	}
	for _, tool := range h.Tools {
		for _, name := range append([]string{tool.Name}, tool.Aliases...) {
			k.add("choices", name)
		}
		k.addMembers(tool.Input)
	}
}

func (k *known) add(section, entry string) {
	switch section {
	case "choice keys":
		k.choiceKeys[fold(entry)] = true
		fallthrough
	case "keys":
		k.keys[fold(entry)] = true
	case "choices":
		k.choices[fold(entry)] = true
	case "names", "measures":
		k.places[entry] = section
	case "paths":
		k.addPhrase(entry, paths)
	case "commands":
		k.addPhrase(entry, commands)
	case "messages":
		k.addPhrase(entry, messages)
	case "localized":
		k.localized = append(k.localized, entry)
	}
}

func (k *known) addPhrase(text string, kind kind) {
	lead := strings.IndexFunc(text, func(c rune) bool { return c == '#' || isWordByte(byte(c)) })
	index := firstLetters([]byte(text[lead:]))
	k.phrases[index] = append(k.phrases[index], phrase{strings.ToLower(text), lead, kind})
}

func (k *known) addMembers(members []agent.Member) {
	for _, m := range members {
		k.add("keys", m.Name)
		for _, value := range m.Values {
			k.add("choice keys", m.Name)
			k.add("choices", value)
		}
		k.addMembers(m.Members)
	}
}

// fold makes a name equal to its misspellings, which are often the bug.
func fold(name string) string {
	const longest = 48
	if len(name) > longest {
		return name
	}
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

func (k *known) isKey(name string) bool { return k.keys[fold(name)] }

func (k *known) isChoice(member, value string) bool {
	return k.choiceKeys[fold(member)] && k.choices[fold(value)]
}

// firstLetters returns the letters that text starts with, in lower case.
func firstLetters(text []byte) string {
	n := 0
	for n < len(text) && isWordByte(text[n]) && !isDigit(text[n]) {
		n++
	}
	return string(bytes.ToLower(text[:n]))
}

// match returns the size of the phrase at the start of text, or 0.
func (p phrase) match(text []byte) (size int) {
	for _, want := range []byte(p.text) {
		start := size
		switch {
		case want == '#' || want == '@':
			maxDigits := 6
			if want == '@' {
				maxDigits = 3
			}
			for size < len(text) && size-start < maxDigits && isDigit(text[size]) {
				size++
			}
		case size < len(text) && (text[size] == want || 'a' <= want && want <= 'z' && text[size]|0x20 == want):
			size++
		}
		if size == start {
			return 0
		}
	}
	if size < len(text) && isDigit(text[size-1]) && isDigit(text[size]) {
		return 0
	}
	return size
}
