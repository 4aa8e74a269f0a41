package suite

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/settings"
	"hookcap/internal/trial/fire"
	"hookcap/internal/verdict"
)

const clean = "# 注\n- name: 一\n  input: {command: ls}\n  expect: block # why\n- {name: 二, expect: ask}\n"

func savedWays() map[string]func(string) string {
	return map[string]func(string) string{
		"clean":    func(text string) string { return text },
		"BOM":      func(text string) string { return settings.UTF8BOM + text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"tabs":     func(text string) string { return strings.ReplaceAll(text, "\n  ", "\n\t") },
		"blanks":   func(text string) string { return strings.ReplaceAll(text, "\n", " \n\t\n") },
		"no end":   strings.TrimSpace,
		"indented": func(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") + "\n" },
		"UTF-16": func(text string) string {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return text
		},
	}
}

func readBack(t *testing.T, path string) *Suite {
	t.Helper()
	raw, _ := os.ReadFile(path)
	s, err := parse(path, raw)
	if err != nil {
		t.Fatalf("%v in %q", err, raw)
	}
	return s
}

func writeSuite(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), Name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func shellShot() fire.Shot {
	return fire.Shot{Agent: agents.Default(), Event: agents.Default().Facts().Events[0].Name}
}

func allowed(s *Suite) (outcomes []*Outcome) {
	for _, c := range s.Cases {
		outcomes = append(outcomes, &Outcome{Case: c, Status: Unmet, Got: &fire.Result{Verdict: verdict.Verdict{Effect: verdict.Allow}}})
	}
	return outcomes
}

func TestASuiteStaysAsItsEditorSavedIt(t *testing.T) {
	for name, save := range savedWays() {
		t.Run(name, func(t *testing.T) {
			path := writeSuite(t, save(clean))
			s := readBack(t, path)
			if got := fmt.Sprint(len(s.Cases), s.Cases[0].input, s.Cases[1].Name, s.Cases[1].Expect); got != "2 [command=ls]二ask" {
				t.Fatalf("read %s", got)
			}
			if err := s.Update(allowed(s)); err != nil {
				t.Fatal(err)
			}
			want := save(strings.NewReplacer("block", "allow", "ask", "allow").Replace(clean))
			if got := string(readBack(t, path).raw); got != want {
				t.Errorf("updated to %q, want %q", got, want)
			}
			if err := Save(path, "三", shellShot(), codepage.Page{}, verdict.Block); err != nil {
				t.Fatal(err)
			}
			if s = readBack(t, path); len(s.Cases) != 3 || s.Cases[2].Name != "三" || !strings.HasPrefix(string(s.raw), want) {
				t.Errorf("saved as %q", s.raw)
			}
		})
	}
}

func TestUpdateSparesAFileThatWasEditedMeanwhile(t *testing.T) {
	path := writeSuite(t, clean)
	s := readBack(t, path)
	if err := os.WriteFile(path, []byte(clean+"# more\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := s.Update(allowed(s)); err == nil || string(readBack(t, path).raw) != clean+"# more\n" {
		t.Errorf("the error is %v", err)
	}
}

func TestASavedCaseReadsBackTheSame(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(3, 4)), strings.Split(`a| |: |#|'|"|\|,|{|]|*|&|-|~|null|true|1e3|<<|）|🚀|`+"\n|\t|\r|\x00|\u0085|\u2028|\ufeff|"+strings.Repeat("long ", 30), "|")
	text := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 100 {
		name, command, path := text(), text(), filepath.Join(t.TempDir(), Name)
		shot, _ := shellShot().About(command)
		if err := Save(path, name, shot, codepage.Page{}, verdict.Block); err != nil {
			t.Fatalf("%q, %q: %v", name, command, err)
		}
		if s := readBack(t, path); s.Cases[0].Name != name || settings.Unquote(s.Cases[0].input[0].JSON) != command {
			t.Fatalf("%q and %q are saved as %s", name, command, s.raw)
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	manyKeys := ""
	for i := range maxFields + 1 {
		manyKeys += fmt.Sprintf("k%d: v, ", i)
	}
	for text, want := range map[string]string{
		"- name: a\n  expcet: block":               `f:2: unknown key "expcet"; did you mean expect?`,
		"- name: a\n\n  expect: blok":              `f:3: unknown effect "blok"; did you mean block?`,
		"- name: a\n  expect: deny":                `f:2: unknown effect "deny"; use block, proceed`,
		"- name: a\n  host: cladue":                `f:2: unknown host "cladue"; did you mean claude?`,
		"- name: a\n  expect: ask\n  expect: ask":  `f:3: "expect" is given twice`,
		"- name: a\n  input: ls":                   "f:2: input must hold keys",
		"- name: a\n  says:":                       "f:2: says needs one piece of text",
		"- name: a\n  capture: x\n  input: {a: b}": "f:3: a capture brings its own input",
		"- name: a\n  input: &x {a: *x}":           "f:2: the values are too many or too deep",
		"- name: a\n  input:\n\tb: c":              "f:2: input must hold keys with values, as in {key: value}; the file's tabs",
		"```yaml\n- name: a\n```":                  "f:1: this line is a Markdown fence",
		"- name: a\n  says: caf\xe9":               "f:2: this line is not UTF-8",
		"- name:\u00a0a\n  expect: block":          "f:1: this line has a no-break or full-width space",
		"- name: a\n  payload: {cwd:\u3000src}":    "f:2: a key must be plain text; write the keys out; see also line 2: this line has a no-break",
		strings.Repeat("- name: a\n", maxCases+1):  "f:10001: there are more than 10000 cases",
		"- name: a\n  payload: {" + manyKeys + "}": "f:1: this case sets more than 256 fields",
		"name: a":                 "f:1: the file must be a list",
		"- name: a\n  says: b: c": "f:2: mapping values are not allowed",
	} {
		if _, err := parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, save := range savedWays() {
		f.Add([]byte(save(clean)))
	}
	f.Add([]byte("- &a {name: a, payload: {b: [1, ~, {c: 0x1f}]}}\r- *a"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		s, err := parse("f", raw)
		if err != nil {
			return
		}
		for _, c := range s.Cases {
			for _, v := range append(c.input, c.payload...) {
				if _, err := settings.ParseJSON([]byte(`{"v":` + v.JSON + "}")); err != nil {
					t.Errorf("%s is not JSON: %v", v.JSON, err)
				}
			}
			if splice := s.lines().set(c, "expect", "ask"); splice.Start > splice.End || splice.End > len(s.text) {
				t.Errorf("the splice is %v", splice)
			}
		}
	})
}
