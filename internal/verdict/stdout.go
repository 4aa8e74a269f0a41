package verdict

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/host"
)

// A form is how a host classes a hook's stdout.
type form int

const (
	blank    form = iota
	plain         // text, which may hide an answer that the host missed
	rejected      // JSON, or what passes for it, that the host reports as an error
	misnamed      // sound JSON that names another event
	accepted
)

// An output is a hook's stdout as the host read it.
type output struct {
	form   form
	text   string
	answer value // when stdout is one JSON object
}

// refused reports whether the host raises an error over the output.
func (o output) refused() bool { return o.form == rejected || o.form == misnamed }

const bom = "\uFEFF"

// trim removes what the host's language counts as white space.
func (j *judge) trim(text string) string {
	if j.host.Dialect == host.Strict {
		return strings.TrimSpace(text)
	}
	return strings.TrimFunc(text, func(r rune) bool { return r == '\uFEFF' || unicode.IsSpace(r) && r != '\u0085' })
}

// readStdout classes stdout and reports its problems.
func (j *judge) readStdout() output {
	stream := &j.call.Stdout
	if len(stream.Data) == 0 && stream.Whole() || j.event.Plain == host.PlainUnread {
		return output{}
	}
	raw := string(stream.Data)
	text := j.trim(strings.ToValidUTF8(raw, "\uFFFD"))
	switch {
	case text == "" && stream.Whole():
		return output{}
	case !stream.Whole() && (text == "" || text[0] == '{'):
		j.label, j.cause = "output cut", "printed more than the capture holds, so any decision in it is not known"
		j.report(Problem{
			Kind: Truncated, Fix: "replay the call to see the whole output",
			Message: fmt.Sprintf("the capture holds %d of stdout's %d bytes, so any JSON in it was not judged", len(raw), stream.Size),
		})
		return output{form: plain, text: text}
	case !stream.Whole():
		return output{form: plain, text: text}
	case !j.passesForJSON(text):
		j.explainPlain(raw, text)
		return output{form: plain, text: text}
	}
	answer, err := parse(text, j.host.Dialect)
	if err != nil || !answer.IsObject() {
		if j.host.Dialect == host.Lenient && j.isJSONLog(text) {
			return output{form: plain, text: text}
		}
		j.report(j.syntaxProblem(text, answer, err))
		return output{form: rejected, text: text}
	}
	if !utf8.ValidString(raw) {
		j.report(Problem{Kind: InvalidUTF8, Message: "stdout is not UTF-8, so its text reaches the agent garbled", Fix: writeUTF8})
	}
	return output{j.checkAnswer(answer), text, answer}
}

func (j *judge) passesForJSON(text string) bool {
	if j.host.Dialect == host.Strict {
		return text[0] == '{' || text[0] == '['
	}
	return text[0] == '{' && text[len(text)-1] == '}'
}

// isJSONLog reports whether text is several lines of JSON, none of them an answer.
func (j *judge) isJSONLog(text string) bool {
	for line := range strings.Lines(text) {
		if line = j.trim(line); line == "" {
			continue
		}
		entry, err := parse(line, j.host.Dialect)
		if err != nil {
			return false
		}
		setsField := slices.ContainsFunc(j.host.Output, func(m host.Member) bool { return entry.get(m.Name).Exists() })
		if scratch := (judge{call: j.call, host: j.host, event: j.event}); setsField && scratch.checkAnswer(entry) != rejected {
			return false
		}
	}
	return true
}

const (
	writeUTF8 = "write stdout as UTF-8 without a BOM, or escape all that is not ASCII, as JSON libraries can"
	onlyJSON  = "print only the JSON on stdout, and send everything else to stderr"
	useLib    = "build the answer with a JSON library, such as json.dumps or jq -n"
)

// syntaxProblem explains why text is not one JSON object.
func (j *judge) syntaxProblem(text string, first value, err error) Problem {
	p := Problem{Kind: InvalidJSON, Harmful: true, Fix: useLib}
	var syntax *jsontext.SyntacticError
	switch {
	case err == nil:
		p.Kind, p.Message, p.Fix = NotObject, "stdout is a JSON array, not an object", "print the object by itself"
	case errors.Is(err, errTrailing):
		rest := j.trim(text[len(first.Raw):])
		p.Kind, p.Message, p.Fix = NoiseAfter, quote(rest)+" follows the JSON on stdout", onlyJSON
		if second, _ := parse(rest, j.host.Dialect); second.IsObject() {
			p.Kind, p.Message, p.Fix = TwoDocuments, "stdout holds more than one JSON document", "merge them, and print one object once"
		}
	case text[0] == '[':
		p.Message = fmt.Sprintf("%s takes stdout that starts with [ for JSON, and %s is not", j.host.Title, quote(text))
		p.Fix = "start the text with another character, or send it to stderr"
	case errors.Is(err, io.ErrUnexpectedEOF):
		p.Message = "the JSON on stdout ends before its last string or brace is closed"
	case errors.As(err, &syntax):
		p.Message = fmt.Sprintf("stdout is not valid JSON at byte %d: %v", syntax.ByteOffset, syntax.Err)
	default:
		p.Message = "stdout is not valid JSON"
	}
	return p
}

// explainPlain looks in plain text for an answer that the host missed.
func (j *judge) explainPlain(raw, text string) {
	lost := Problem{Harmful: true}
	if strings.HasPrefix(raw, "\xff\xfe") || strings.HasPrefix(raw, "\xfe\xff") || strings.HasPrefix(raw, "{\x00") {
		lost.Kind, lost.Message, lost.Fix = UTF16, "stdout is UTF-16, which the agent cannot read", writeUTF8
		lost.Harmful = strings.Contains(raw, "{") || j.event.Plain == host.PlainContext
		j.report(lost)
		return
	}
	if whole, err := parse(text, j.host.Dialect); err == nil {
		inner := value{whole.Get("0")}
		if whole.is(host.String) {
			inner, _ = parse(j.trim(whole.Str), j.host.Dialect)
		}
		if inner.meantForHost() {
			lost.Kind, lost.Message, lost.Fix = NotObject, "the answer is wrapped in a JSON array or string", "print the object by itself, encoded once"
			j.report(lost)
		}
		return
	}
	start, answer, err := j.findAnswer(text)
	switch {
	case start < 0:
		return
	case start > 0 && j.event.Plain == host.PlainContext && !standsAlone(text, start):
		return // prose for the model can well quote an answer
	case start == 0:
		lost = j.syntaxProblem(text, answer, err)
	case strings.ReplaceAll(text[:start], bom, "") == "":
		lost.Kind, lost.Message, lost.Fix = BOM, "a BOM before the JSON makes stdout plain text", writeUTF8
	default:
		lost.Kind, lost.Message, lost.Fix = NoiseBefore, quote(j.trim(text[:start]))+" comes before the JSON on stdout", onlyJSON
	}
	j.report(lost)
}

// findAnswer returns the offset of JSON in text that is meant for the host, or -1.
// Each byte is read once, because a search resumes where the last one ended.
func (j *judge) findAnswer(text string) (start int, answer value, err error) {
	if !mentionsAnswer(text) {
		return -1, value{}, nil
	}
	const maxTries = 10_000
	for from, tries := 0, 0; from < len(text) && tries < maxTries; tries++ {
		next := strings.IndexByte(text[from:], '{')
		if next < 0 {
			break
		}
		start = from + next
		answer, err = parse(text[start:], j.host.Dialect)
		var syntax *jsontext.SyntacticError
		switch {
		case answer.meantForHost():
			return start, answer, err
		case errors.As(err, &syntax):
			from = start + max(1, int(syntax.ByteOffset))
			if start == 0 && mentionsAnswer(text[:from]) {
				return start, answer, err
			}
		default:
			from = start + max(1, len(answer.Raw))
		}
	}
	return -1, value{}, nil
}

// standsAlone reports whether the JSON at start opens its line or ends the text.
func standsAlone(text string, start int) bool {
	before := strings.TrimRight(text[:start], " \t"+bom)
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(text, "}")
}

func mentionsAnswer(text string) bool {
	return strings.Contains(text, `ecision"`) || strings.Contains(text, `"hookSpecificOutput"`) ||
		strings.Contains(text, `"continue"`) || strings.Contains(text, `"systemMessage"`)
}
