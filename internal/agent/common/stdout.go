package common

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"hookcap/internal/agent"
	"hookcap/internal/verdict"

	"github.com/go-json-experiment/json/jsontext"
)

// A Form is how an agent classes a hook's stdout.
type Form int

// The forms.
const (
	Blank    Form = iota
	Plain         // text, which may hide an answer that the agent missed
	Rejected      // JSON, or what passes for it, that the agent reports as an error
	Misnamed      // sound JSON that names another event
	Accepted
)

// Stdout is a hook's output as the agent read it.
type Stdout struct {
	Form   Form
	Text   string
	Answer Value // when stdout is one JSON object
}

// Refused reports whether the agent raises an error over the output.
func (o Stdout) Refused() bool { return o.Form == Rejected || o.Form == Misnamed }

const printedTooMuch verdict.Act = "printed more than the capture holds, so any decision in it is not known"

const bom = "\uFEFF"

// ReadStdout classes stdout and reports its problems.
func (j *Judge) ReadStdout() Stdout {
	if j.Event.Plain == agent.PlainUnread {
		return Stdout{}
	}
	return j.ReadText(string(j.Call.Stdout.Data), j.Call.Stdout.Whole())
}

// ReadText is ReadStdout for an agent that may read another stream, or a part of one. Whole is false if the capture has cut it.
func (j *Judge) ReadText(raw string, whole bool) Stdout {
	text := j.Trim(strings.ToValidUTF8(raw, "\uFFFD"))
	switch {
	case text == "" && whole:
		return Stdout{}
	case !whole && (text == "" || text[0] == '{'):
		j.noteCut()
		return Stdout{Form: Plain, Text: text}
	case !whole && j.PassesForJSON != nil:
		return Stdout{Form: Plain, Text: text}
	}
	answer, err := j.Parse(text)
	switch isObject := err == nil && answer.IsObject(); {
	case isObject && j.PassesForJSON == nil:
		return Stdout{Accepted, text, answer}
	case j.PassesForJSON == nil || !j.PassesForJSON(text):
		j.explainPlain(raw, text)
		return Stdout{Form: Plain, Text: text}
	case !isObject && j.LogsAreText && j.isJSONLog(text):
		return Stdout{Form: Plain, Text: text}
	case !isObject:
		j.Report(j.syntaxProblem(text, answer, err))
		return Stdout{Form: Rejected, Text: text}
	}
	if !utf8.ValidString(raw) {
		j.Report(verdict.Problem{Kind: verdict.InvalidUTF8, Message: "stdout is not UTF-8, so its text reaches the agent garbled", Fix: writeUTF8})
	}
	return Stdout{j.checkAnswer(answer), text, answer}
}

func (j *Judge) noteCut() {
	j.Note(verdict.OutputCut, printedTooMuch.Cause())
	j.Report(verdict.Problem{
		Kind: verdict.Truncated, Fix: "replay the call to see the whole output",
		Message: fmt.Sprintf("the capture holds %d of stdout's %d bytes, so any JSON in it was not judged", len(j.Call.Stdout.Data), j.Call.Stdout.Size),
	})
}

// isJSONLog reports whether text is several lines of JSON, none of them an answer.
func (j *Judge) isJSONLog(text string) bool {
	for line := range strings.Lines(text) {
		if line = j.Trim(line); line == "" {
			continue
		}
		entry, err := j.Parse(line)
		if err != nil {
			return false
		}
		setsField := slices.ContainsFunc(j.Facts.Output, func(m agent.Member) bool { return entry.Get(m.Name).Exists() })
		if scratch := j.scratch(j.Event); setsField && scratch.checkAnswer(entry) != Rejected {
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
func (j *Judge) syntaxProblem(text string, first Value, err error) verdict.Problem {
	p := verdict.Problem{Kind: verdict.InvalidJSON, Harmful: true, Fix: useLib}
	var syntax *jsontext.SyntacticError
	switch {
	case err == nil:
		p.Kind, p.Message, p.Fix = verdict.NotObject, "stdout is a JSON array, not an object", "print the object by itself"
	case errors.Is(err, errTrailing):
		rest := j.Trim(text[len(first.Raw):])
		p.Kind, p.Message, p.Fix = verdict.NoiseAfter, Quote(rest)+" follows the JSON on stdout", onlyJSON
		if second, _ := j.Parse(rest); second.IsObject() {
			p.Kind, p.Message, p.Fix = verdict.TwoDocuments, "stdout holds more than one JSON document", "merge them, and print one object once"
		}
	case text[0] == '[':
		p.Message = fmt.Sprintf("%s takes stdout that starts with [ for JSON, and %s is not", j.Facts.Title, Quote(text))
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

// explainPlain looks in plain text for an answer that the agent missed.
func (j *Judge) explainPlain(raw, text string) {
	lost := verdict.Problem{Harmful: true}
	if strings.HasPrefix(raw, "\xff\xfe") || strings.HasPrefix(raw, "\xfe\xff") || strings.HasPrefix(raw, "{\x00") {
		lost.Kind, lost.Message, lost.Fix = verdict.UTF16, "stdout is UTF-16, which the agent cannot read", writeUTF8
		lost.Harmful = strings.Contains(raw, "{") || j.Event.Plain == agent.PlainContext
		j.Report(lost)
		return
	}
	if whole, err := j.Parse(text); err == nil {
		inner := Value{whole.Result.Get("0")}
		if whole.is(agent.String) {
			inner, _ = j.Parse(j.Trim(whole.Str))
		}
		if inner.meantForAgent() {
			lost.Kind, lost.Message, lost.Fix = verdict.NotObject, "the answer is wrapped in a JSON array or string", "print the object by itself, encoded once"
			j.Report(lost)
		}
		return
	}
	start, answer, err := j.findAnswer(text)
	switch {
	case start < 0:
		return
	case start > 0 && j.Event.Plain == agent.PlainContext && !standsAlone(text, start):
		return // prose for the model can well quote an answer
	case start == 0:
		lost = j.syntaxProblem(text, answer, err)
	case strings.ReplaceAll(text[:start], bom, "") == "":
		lost.Kind, lost.Message, lost.Fix = verdict.BOM, "a BOM before the JSON makes stdout plain text", writeUTF8
	default:
		lost.Kind, lost.Message, lost.Fix = verdict.NoiseBefore, Quote(j.Trim(text[:start]))+" comes before the JSON on stdout", onlyJSON
	}
	j.Report(lost)
}

// findAnswer returns the offset of JSON in text that is meant for the agent, or -1.
// Each byte is read once, because a search resumes where the last one ended.
func (j *Judge) findAnswer(text string) (start int, answer Value, err error) {
	if !mentionsAnswer(text) {
		return -1, Value{}, nil
	}
	const maxTries = 10_000
	for from, tries := 0, 0; from < len(text) && tries < maxTries; tries++ {
		next := strings.IndexByte(text[from:], '{')
		if next < 0 {
			break
		}
		start = from + next
		answer, err = j.Parse(text[start:])
		var syntax *jsontext.SyntacticError
		switch {
		case answer.meantForAgent():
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
	return -1, Value{}, nil
}

// standsAlone reports whether the JSON at start opens its line or ends the text.
func standsAlone(text string, start int) bool {
	before := strings.TrimRight(text[:start], " \t"+bom)
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(text, "}")
}

func mentionsAnswer(text string) bool {
	return strings.Contains(text, `ecision"`) || strings.Contains(text, `"hookSpecificOutput"`) ||
		strings.Contains(text, `"continue"`) || strings.Contains(text, `"systemMessage"`) || strings.Contains(text, `"deny"`)
}
