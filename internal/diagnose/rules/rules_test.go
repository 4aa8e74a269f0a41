package rules

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"hookcap/capture"
	"hookcap/internal/agent/claude"
	"hookcap/internal/export/mask"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/sandbox"
)

func TestEachRuleHasItsFileAndFixtures(t *testing.T) {
	for _, rule := range all() {
		for _, path := range []string{strings.ReplaceAll(rule.id, "-", "_") + ".go", sandbox.Repo(t, "testdata", "rules", rule.id+".yaml")} {
			if _, err := os.Stat(path); err != nil {
				t.Error(err)
			}
		}
	}
}

// The examples are one a line, in the order of the table, with ⏎ for a line break.
func TestEachWordingIsTheFirstToFitItsExample(t *testing.T) {
	text, err := os.ReadFile("testdata/wordings.txt")
	examples := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if err != nil || len(examples) != len(wordings) {
		t.Fatalf("%d examples for %d wordings: %v", len(examples), len(wordings), err)
	}
	for i, example := range examples {
		w, _ := wordingOf("some output\n" + strings.ReplaceAll(example, "⏎", "\n") + "\nmore output\n")
		if w.pattern != wordings[i].pattern || !strings.Contains(example, w.line) {
			t.Errorf("%q fits %q on the line %q, not %q", example, w.pattern, w.line, wordings[i].pattern)
		}
		// A dollar sign that is not doubled leaves a gap.
		if filled := w.cause + "|" + w.fix; strings.Contains(" "+filled, "  ") || strings.Contains(filled, `""`) {
			t.Errorf("%q gives %q", example, filled)
		}
	}
}

func TestEachWordingSurvivesMasking(t *testing.T) {
	text, err := os.ReadFile("testdata/wordings.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		// The vocabulary cannot spell an @ or a file's name, and the other wordings are the tracers' own, so no capture has them.
		if phrase.ContainsAny(line, "[@]", `\350`, "// replaced it", "was given a list") {
			continue
		}
		example := strings.ReplaceAll(line, "⏎", "\n")
		call := &capture.Call{Stderr: capture.Stream{Data: []byte(example), Size: int64(len(example))}}
		masked := string(mask.New().Call(call).Stderr.Data)
		want, _ := wordingOf(example)
		if got, _ := wordingOf(masked); got.pattern != want.pattern {
			t.Errorf("%q is exported as %q; add its wording to mask/vocabulary.txt", example, masked)
		}
	}
}

func TestAPayloadHasTheSameFieldsBehindABOM(t *testing.T) {
	for _, marks := range []string{"", settings.UTF8BOM, settings.UTF8BOM + settings.UTF8BOM} {
		var paths []string
		for _, f := range fieldsOf(claude.Agent.Payload([]byte(marks + `{"cwd":"/p","list":[1],"tool_input":{"command":"ls"}}`))) {
			paths = append(paths, f.path)
		}
		if got, want := strings.Join(paths, " "), "cwd list tool_input tool_input.command"; got != want {
			t.Errorf("behind %q: got %q, want %q", marks, got, want)
		}
	}
}

func TestAnyTextCanBeLookedFor(t *testing.T) {
	for _, text := range []string{"a.b(", "caf\xe9"} {
		if re, err := regexp.Compile("^" + literally(text) + "$"); err != nil || !re.MatchString(text) {
			t.Errorf("%q is not found: %v", text, err)
		}
	}
}
