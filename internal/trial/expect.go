package trial

import (
	"bytes"
	"slices"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/history"
	"hookcap/internal/verdict"
	"hookcap/replay"
)

// A Level says how alike two outcomes must be to count as the same.
type Level int

// The levels. Up to SameWords, each includes the one before it.
const (
	// SameVerdict asks that the agent would do the same, and that both runs or neither are broken.
	SameVerdict Level = iota
	// SameEnding adds the exit status and the type of the error, which survive masking and
	// another machine. From here on, two runs that were both cut short are the same.
	SameEnding
	// SameFault adds how the hook failed, and what is wrong with its answer.
	SameFault
	// SameWords adds the wording of its message, less what it quotes from the payload.
	SameWords
	// SameBytes asks for the same status and output, as [replay.Compare] does.
	SameBytes
	// SameDiagnosis asks for all that a stranger can learn by reading a call: its verdict,
	// error type and findings, and what each code page does to its payload.
	SameDiagnosis
)

// A Trait is one thing that is true of an outcome. Each level looks at some of them.
type Trait struct {
	Aspect Aspect
	Value  string
	// Detail is the severity of a Finding, or the page that does a Damage.
	Detail string
}

// An Aspect is what a Trait is about.
type Aspect int

// The aspects.
const (
	Effect Aspect = iota
	InputUpdated
	ResultUpdated
	TurnEnds
	Broken
	Ending
	Failure
	Problem
	ErrorType
	Wording
	Finding
	Damage
)

// An Expectation is the one meaning of "the same result": an outcome, and how closely another must match it.
type Expectation struct {
	Want   *Outcome
	level  Level
	traits []Trait
}

// Expect returns the expectation that other outcomes are the same as want, at a level.
func Expect(want *Outcome, level Level) Expectation {
	e := Expectation{Want: want, level: level}
	e.traits = e.traitsOf(want)
	return e
}

// A Difference says how an outcome departs from an expectation. It is empty if that is met.
type Difference struct {
	replay.Difference
	Lost, Added []Trait
}

// Met reports whether got is as expected.
func (e Expectation) Met(got *Outcome) bool { return !e.Compare(got).Any() }

// Compare returns how got departs from the expectation.
func (e Expectation) Compare(got *Outcome) (d Difference) {
	// Where the bytes are equal, only a background child that holds stdout can change the verdict.
	if e.level != SameBytes || e.Want.Stdout.Held || got.Stdout.Held {
		traits := e.traitsOf(got)
		d.Lost, d.Added = without(e.traits, traits), without(traits, e.traits)
	}
	if changed := len(d.Lost)+len(d.Added) > 0; changed || e.level == SameBytes {
		d.Difference = replay.Compare(got.Plain(e.Want.Call), got.Plain(got.Call))
		d.Result = d.Result || changed
	}
	return d
}

// Uneventful reports whether the expectation asks for no more than an exit 0 that has no effect.
func (e Expectation) Uneventful() bool {
	return len(without(e.traits, []Trait{{Aspect: Effect, Value: string(verdict.Proceed)}, {Aspect: Ending, Value: "exit 0"}})) == 0
}

func without(traits, others []Trait) []Trait {
	return slices.DeleteFunc(slices.Clone(traits), func(t Trait) bool { return slices.Contains(others, t) })
}

func (e Expectation) traitsOf(o *Outcome) (traits []Trait) {
	note := func(holds bool, aspect Aspect, value, detail string) {
		if t := (Trait{aspect, value, detail}); holds && !slices.Contains(traits, t) {
			traits = append(traits, t)
		}
	}
	v, byReading := o.Verdict, e.level == SameDiagnosis
	if e.level == SameBytes {
		return []Trait{{Aspect: Effect, Value: string(v.Effect)}}
	}
	if e.level >= SameEnding && !byReading && replay.Stopped(o.Call) {
		return []Trait{{Aspect: Ending}}
	}
	note(true, Effect, string(v.Effect), "")
	note(v.InputUpdated, InputUpdated, "", "")
	note(v.ResultUpdated, ResultUpdated, "", "")
	note(v.TurnEnds, TurnEnds, "", "")
	if e.level >= SameFault {
		note(v.Failed(), Failure, string(v.Failure), "")
		for _, p := range v.Problems {
			note(p.Harmful || p.Kind == verdict.InvalidUTF8 && !byReading, Problem, string(p.Kind), "")
		}
	}
	if byReading {
		note(v.Failed() && o.Error.Type != "", ErrorType, o.Error.Type, "")
		for _, f := range o.Findings() {
			note(true, Finding, f.Rule, f.Severity.String())
		}
		for _, page := range codepage.All() {
			kind := codepage.KindOf(page, o.Stdin.Data)
			note(kind > codepage.Garbled, Damage, kind.String(), page.String())
		}
		return traits
	}
	note(o.Broken, Broken, "", "")
	note(e.level >= SameEnding, Ending, history.Ending(o.Call), "")
	note(e.level >= SameEnding && o.Error.Type != "", ErrorType, o.Error.Type, "")
	// Quotations from the payload are otherwise ignored, but a missing key's name tells one failure from another.
	note(e.level >= SameFault && o.Error.Kind == MissingKey, Wording, o.Error.Detail, "")
	if e.level == SameWords {
		back := o.Job.Moves.Back()
		words := ownWords(withoutPaths(o.message()), e.Want.Job.Moves.Back().JSON(e.Want.Stdin.Data), back.JSON(o.Stdin.Data))
		note(words != "", Wording, words, "")
	}
	return traits
}

// message returns the hook's complaint, or its reason for a decision.
func (o *Outcome) message() string {
	switch {
	case o.Error.Type != "":
		return o.Error.Detail
	case o.Verdict.Failed():
		return string(o.Stderr.Data)
	}
	return o.Verdict.Reason
}

// withoutPaths leaves out of a message what differs from one checkout to the next.
func withoutPaths(message string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(message), func(word string) bool { return strings.ContainsAny(word, `/\`) }), " ")
}

// ownWords returns the words of a hook's message that it cannot have quoted from the
// payloads. They tell one rule of a guard, or one error of a type, from another.
func ownWords(message string, payloads ...[]byte) string {
	const limit, shortest = 32, 4 // shorter words also come of escapes, hex digits and mojibake
	notLetter := func(c rune) bool { return c|0x20 < 'a' || c|0x20 > 'z' }
	seen := map[string]bool{}
	var own []string
	for word := range strings.FieldsFuncSeq(message, notLetter) {
		if len(seen) == 0 { // most of a long message is a quotation, which this finds at once
			for known := range bytes.FieldsFuncSeq(payloads[0], notLetter) {
				seen[string(known)] = true
			}
		}
		quoted := func(payload []byte) bool { return bytes.Contains(payload, []byte(word)) }
		if len(own) < limit && len(word) >= shortest && !seen[word] && !slices.ContainsFunc(payloads, quoted) {
			own = append(own, word)
		}
		seen[word] = true
	}
	return strings.Join(own, " ")
}
