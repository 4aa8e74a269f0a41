package verdict

import "strings"

// A Delivery says who gets to read what a hook said. The texts are the hook's own, without the words that the agent puts around them.
type Delivery struct {
	ToModel, ToUser string
	// Limit is set when the text for the model was longer than that many characters, so that ToModel is only a part of it.
	Limit int
	// Late is set when the agent did not wait for the hook, so that the model reads the text on some later request.
	Late bool
	// Unheard holds the text that reached nobody, by where the hook put it.
	Unheard []Unheard
}

// Unheard is text that a hook wrote where the agent does not look.
type Unheard struct {
	Place string // a stream, or a field of the answer
	Text  string
}

// TellModel adds texts to what the model reads.
func (d *Delivery) TellModel(texts ...string) { d.ToModel = joinLines(d.ToModel, texts) }

// TellUser adds texts to what the user is shown.
func (d *Delivery) TellUser(texts ...string) { d.ToUser = joinLines(d.ToUser, texts) }

func joinLines(first string, more []string) string {
	for _, text := range more {
		if text = strings.ToValidUTF8(text, "\uFFFD"); first == "" {
			first = text
		} else if text != "" {
			first += "\n" + text
		}
	}
	return first
}
