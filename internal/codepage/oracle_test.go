package codepage_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"hookcap/internal/codepage"
	"hookcap/internal/testkit/sandbox"
)

// ask returns CPython's answer for each input.
func ask[Answer any](t *testing.T, verb string, page codepage.Page, inputs [][]byte) []Answer {
	t.Helper()
	var questions bytes.Buffer
	for _, input := range inputs {
		fmt.Fprintf(&questions, "%s %s %x\n", verb, page, input)
	}
	box := sandbox.New(t)
	cmd := box.Command(sandbox.Need(t, "python3"), sandbox.Repo(t, "internal", "codepage", "testdata", "oracle.py"))
	cmd.Stdin = &questions
	answers := sandbox.Rows[Answer](t, box.Run(cmd).Want(t, 0).Stdout)
	if len(answers) != len(inputs) {
		t.Fatalf("%d answers to %d questions", len(answers), len(inputs))
	}
	return answers
}

type loaded struct {
	Parses    bool    `json:"parses"`
	Swallowed int     `json:"swallowed"`
	Text      *string `json:"text"`
}

func eachPage(t *testing.T, test func(t *testing.T, page codepage.Page, random *rand.Rand)) {
	t.Helper()
	for _, page := range codepage.All() {
		t.Run(page.String(), func(t *testing.T) {
			t.Parallel()
			test(t, page, rand.New(rand.NewPCG(1, uint64(page.Number))))
		})
	}
}

func TestDecodeEqualsCPython(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, page codepage.Page, random *rand.Rand) {
		var inputs [][]byte
		for first := range 256 {
			// A newline ends any character, so one input holds 256 sequences.
			var pairs []byte
			for second := range 256 {
				pairs = append(pairs, byte(first), byte(second), '\n')
			}
			inputs = append(inputs, []byte{byte(first)}, pairs)
		}
		for range 3000 {
			input := make([]byte, random.IntN(24))
			for i := range input {
				input[i] = byte(0x30 + random.IntN(0xd0))
			}
			inputs = append(inputs, input)
		}
		for i, want := range ask[string](t, "decode", page, inputs) {
			if got := page.Decode(inputs[i]); got != want {
				t.Fatalf("Decode(%x) = %+q, CPython gives %+q", inputs[i], got, want)
			}
			swallowed := !strings.HasSuffix(page.Decode(append(inputs[i], '\\')), `\`)
			if page.Swallows(inputs[i]) != swallowed {
				t.Fatalf("Swallows(%x) = %v", inputs[i], !swallowed)
			}
		}
	})
}

// checkAgainstCPython takes payloads that are good JSON and not all ASCII.
func checkAgainstCPython(t *testing.T, page codepage.Page, payloads [][]byte) {
	t.Helper()
	for i, want := range ask[loaded](t, "loads", page, payloads) {
		kind := codepage.Garbled
		if !want.Parses {
			kind = codepage.ParseError
		} else if want.Swallowed > 0 {
			kind = codepage.EscapeLost
		}
		got := codepage.Analyze(page, payloads[i])
		if got.Kind != kind || got.Swallowed != want.Swallowed {
			t.Fatalf("%s: %v with %d swallowed; CPython gives %v with %d", payloads[i], got.Kind, got.Swallowed, kind, want.Swallowed)
		}
		if want.Text != nil && got.Path == "text" && !strings.Contains(*want.Text, strings.Trim(got.Seen, ".")) {
			t.Fatalf("%s: seen as %+q; CPython gives %+q", payloads[i], got.Seen, *want.Text)
		}
		if kind != codepage.Garbled && !page.Swallows(payloads[i][:got.Offset]) {
			t.Fatalf("%s: byte %d is not a swallowed backslash", payloads[i], got.Offset)
		}
	}
}

func TestEveryCJKCharacterBeforeAQuote(t *testing.T) {
	t.Parallel()
	var payloads [][]byte
	for _, block := range [][2]rune{{0x2e80, 0x9fff}, {0xac00, 0xd7a3}, {0xf900, 0xfaff}, {0xfe30, 0xfe4f}, {0xff00, 0xffef}, {0x20000, 0x323af}} {
		for r := block[0]; r <= block[1]; r++ {
			payloads = append(payloads, fmt.Appendf(nil, `"%c\"x"`, r))
		}
	}
	eachPage(t, func(t *testing.T, page codepage.Page, _ *rand.Rand) { checkAgainstCPython(t, page, payloads) })
}

func generatedText(random *rand.Rand) string {
	pieces := []string{`\n`, `\n`, `\t`, `\"`, `\\`, `\\`, `\/`, `\u00e9`, `\ud83d\ude80`, `\udc80`, "n", "u0041", "x", " ", ",", "]", "}", ":", "）", "中", "あ", "é", "한", "🚀"}
	var text strings.Builder
	for range random.IntN(14) {
		if random.IntN(4) == 0 {
			text.WriteRune(0x3000 + random.Int32N(0x7000))
		} else {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
	}
	return text.String()
}

func TestGeneratedPayloads(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, page codepage.Page, random *rand.Rand) {
		var payloads [][]byte
		for range 4000 {
			payloads = append(payloads, fmt.Appendf(nil, `{"text":"%s","more":[1,{"%s":"é"}]}`, generatedText(random), generatedText(random)))
		}
		for range 500 { // long enough to be shortened, with the damage at the end
			text := strings.Repeat(`\ud83d\ude80\\é \n`, 9) + generatedText(random)
			payloads = append(payloads, fmt.Appendf(nil, `{"text":"%s中）\n"}`, text))
		}
		for _, r := range codepage.Reproducers() {
			if r.Kind != codepage.Intact {
				payloads = append(payloads, r.Payload)
			}
		}
		checkAgainstCPython(t, page, payloads)
	})
}

func TestSyntaxIsPythons(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	tokens := strings.Split(`{ } [ ] [ ] , : "a" "a": {"a": " \ "\u12 34" "\ud800" "\u+123" 0 1 - + . e E 1.5 NaN Infinity true false null nul`, " ")
	tokens = append(tokens, " ", "\t", "\r\n", "\f", "\x00", "\x7f", "\ufeff")
	inputs := [][]byte{[]byte(`{"a":[-Infinity,-0.1e+5,{}],"a":NaN}`)}
	for range 30000 {
		var input []byte
		for range random.IntN(6) {
			input = append(input, tokens[random.IntN(len(tokens))]...)
		}
		inputs = append(inputs, input)
	}
	for i, want := range ask[loaded](t, "loads", codepage.CP1252, inputs) {
		if codepage.Parses(inputs[i]) != want.Parses {
			t.Errorf("%q: json.loads parses it: %v", inputs[i], want.Parses)
		}
	}
}
