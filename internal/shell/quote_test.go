//go:build unix

package shell_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/shell"
	"hookcap/internal/testkit/sandbox"
)

func awkwardWords() []string {
	pieces := strings.Split(`a|'|"|\|$HOME|$(id)|`+"`id`"+`| |*|~|#|;|&|!|%|=|’|‘|日本|{a,b}|`+"\n", "|")
	random, words := rand.New(rand.NewPCG(1, 2)), []string{""}
	for range 200 {
		word := ""
		for range 1 + random.IntN(5) {
			word += pieces[random.IntN(len(pieces))]
		}
		words = append(words, word)
	}
	return words
}

func TestQuotedWordsSurviveTheShell(t *testing.T) {
	box, words := sandbox.New(t), awkwardWords()
	for _, program := range []string{"sh", "bash"} {
		out := box.Run(box.Command(sandbox.Need(t, program), "-c", `printf '%s\0' `+shell.Join(words...))).Want(t, 0).Stdout
		if got := strings.Split(out, "\x00"); !slices.Equal(got[:len(got)-1], words) {
			t.Errorf("%s got %q", program, got)
		}
	}
}

func TestQuotedWordsSurvivePowerShell(t *testing.T) {
	box, words := sandbox.New(t), awkwardWords()
	script := ""
	for _, word := range words {
		script += "[Console]::Out.Write(" + shell.QuotePowerShell(word) + " + [char]0)\n"
	}
	out := box.Run(box.Command(sandbox.Need(t, "pwsh"), "-NoProfile", "-Command", script)).Want(t, 0).Stdout
	if got := strings.Split(out, "\x00"); !slices.Equal(got[:len(got)-1], words) {
		t.Errorf("got %q", got)
	}
}

func TestExit2UnderPowerShellIsWhatTheHostWouldSee(t *testing.T) {
	box, pwsh := sandbox.New(t), sandbox.Need(t, "pwsh")
	for _, test := range []struct {
		host  agent.Agent
		agent string
		want  int
	}{
		{claude.Agent, "claude-code_2-1-309_harness", 2},
		{claude.Agent, "claude-code_2-1-308_harness", 1},
		{codex.Agent, "", 2},
	} {
		t.Setenv("AI_AGENT", test.agent)
		argv := test.host.Argv(shell.PowerShell, `sh -c 'exit 2' # a comment`)
		box.Run(box.Command(pwsh, argv[1:]...)).Want(t, test.want)
	}
}

func TestWordsUndoesQuote(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", " ", "'", `"`, `\`, "表", "\n", "$x", ""}
	for range 500 {
		want, quoted := make([]string, 1+random.IntN(4)), ""
		for i := range want {
			for range random.IntN(4) {
				want[i] += pieces[random.IntN(len(pieces))]
			}
			quoted += " " + shell.Quote(want[i])
		}
		if got := shell.Words(quoted); !slices.Equal(got, want) {
			t.Fatalf("Words(%q) = %q, want %q", quoted, got, want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add(`python 'a b\c' 'it'"'"'s' ''`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, word := range shell.Words(line) {
			if again := shell.Words(shell.Quote(word)); len(again) != 1 || again[0] != word {
				t.Errorf("%q came back as %q", word, again)
			}
		}
	})
}

func TestStartsWithScript(t *testing.T) {
	for text, want := range map[string]bool{
		`guard.sh`: true, `"$D"/x.sh a`: true, `"C:/my hooks/x.sh"`: true, `./x.sh; echo`: false, `A=1 ./x.sh`: false, `python x.py x.sh`: false, `x.bash`: false, ``: false,
	} {
		if got := shell.StartsWithScript(text); got != want {
			t.Errorf("StartsWithScript(%q) = %t", text, got)
		}
	}
}
