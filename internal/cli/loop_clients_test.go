//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"hookcap/internal/files"
	"hookcap/internal/jsonstr"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// loopTrust makes Codex trust a project, and the hooks that runHooks gives for some commands.
func loopTrust(b *sandbox.Box, file string, commands ...string) {
	config := fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", b.Project)
	for i, command := range commands {
		config += runTrust(file, i, command)
	}
	b.Write(filepath.Join(b.Home, ".codex", "config.toml"), config)
}

func TestFireAgreesWithTheRealClients(t *testing.T) {
	hooks := []string{
		`tee "$HOME/seen.$$" | grep -q refuse && { echo 'not that' >&2; exit 2; }; exit 0`,
		`case $(cat) in *crash*) echo oops >&2; exit 1;; *noise*) echo hi; echo '{"decision":"block","reason":"lost"}';; ` +
			`*deny*) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"by JSON"}}';; esac`,
	}
	words := []string{"fine", "refuse", "crash", "noise", "deny"}
	command := func(word string) string { return "touch " + word + ` # "日本語）" <&> \ 🚀` + "\t/" }
	for host, client := range map[string]func(testing.TB) agenttest.Client{"claude": agenttest.Claude, "codex": agenttest.Codex} {
		t.Run(host, func(t *testing.T) {
			b := sandbox.New(t)
			b.Write(".claude/settings.json", runHooks(hooks...))
			loopTrust(b, b.Write(".codex/hooks.json", runHooks(hooks...)), hooks...)
			var steps []agenttest.Step
			for _, word := range words {
				steps = append(steps, agenttest.Shell(command(word)))
			}
			session := client(t).Run(t, b, agenttest.Session{Steps: steps})
			seen, _ := filepath.Glob(filepath.Join(b.Home, "seen.*"))
			var sent []string
			for _, path := range seen {
				sent = append(sent, b.Read(path))
			}
			for i, word := range words {
				fired := gjson.Parse(b.Hookcap("fire", command(word), "--host", host, "--json").Stdout)
				if effect := fired.Get("effect").Str; effect == "" || (effect == "block") == files.Exists(b.Project, word) {
					t.Errorf("%s: the effect is %q, and the model got %q", word, effect, session.Tools[i].Text)
				}
				if told := fired.Get("to_model").Str; !strings.Contains(session.Tools[i].Text, told) || (told == "") != files.Exists(b.Project, word) {
					t.Errorf("%s: to_model is %q, and the model got %q", word, told, session.Tools[i].Text)
				}
				// Only what is particular to one session may differ.
				if !slices.ContainsFunc(sent, func(payload string) bool {
					made := []byte(fired.Get("payload").Str)
					for _, name := range strings.Fields("session_id transcript_path prompt_id turn_id tool_use_id model permission_mode") {
						made = jsonstr.Set(made, name, gjson.Get(payload, name).Str)
					}
					return string(made) == payload
				}) {
					t.Errorf("%s: made\n%s\nand the client sent\n%s", word, fired.Get("payload").Str, sent[0])
				}
			}
		})
	}
}

func TestFireHasTheFieldsOfEachEvent(t *testing.T) {
	client, b := agenttest.Claude(t), sandbox.New(t)
	var groups []string
	for event := range strings.FieldsSeq("SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure PostToolBatch Stop SessionEnd") {
		groups = append(groups, fmt.Sprintf(`%q: [{"hooks": [{"type": "command", "command": "cat >\"$HOME/seen.$$\""}]}]`, event))
	}
	b.Write(".claude/settings.json", `{"hooks": {`+strings.Join(groups, ",")+"}}")
	file := filepath.Join(b.Project, "a.txt")
	client.Run(t, b, agenttest.Session{Steps: []agenttest.Step{
		agenttest.Tool("Write", agenttest.Input{"file_path": file, "content": "a"}), agenttest.Tool("Read", agenttest.Input{"file_path": file}),
		agenttest.Tool("Edit", agenttest.Input{"file_path": file, "old_string": "a", "new_string": "b"}), agenttest.Shell("false"),
	}})
	seen, _ := filepath.Glob(filepath.Join(b.Home, "seen.*"))
	if len(seen) < 12 {
		t.Fatalf("only %d hooks ran", len(seen))
	}
	for _, path := range seen {
		sent := gjson.Parse(b.Read(path))
		fired := b.Hookcap("fire", "--json", "--event", sent.Get("hook_event_name").Str, "--tool", sent.Get("tool_name").Str, "--set", "cwd=.")
		const names = "[@keys,tool_input.@keys,tool_response.@keys]"
		if made := gjson.Parse(gjson.Get(fired.Stdout, "payload").Str); made.Get(names).Raw != sent.Get(names).Raw {
			t.Errorf("made\n%s\nand the client sent\n%s", made.Get(names), sent)
		}
	}
}

// Each guard refuses one word, and is dead for one fault.
func TestEachFixRevivesAGuard(t *testing.T) {
	client, m := agenttest.Claude(t), agenttest.Linux(t, agenttest.Setup{Japanese: true})
	sandbox.Need(t, "python3")
	guard := func(word string) string { return "#!/bin/sh\nif grep -qE 'ran-" + word + "|rm -rf'; then exit 2; fi\n" }
	group := func(matcher, command, more string) string {
		return fmt.Sprintf(`{"matcher": %q, "hooks": [{"type": "command", "command": %q%s}]}`, matcher, command, more)
	}
	anchored := func(word string) string { return `"$CLAUDE_PROJECT_DIR"/` + word + ".sh" }
	words := strings.Fields("relative unquoted backslash crlf mode bom event matcher timeout stray encoding")
	for _, word := range words[:len(words)-1] {
		m.Write(word+".sh", guard(word))
	}
	m.Write("crlf.sh", strings.ReplaceAll(guard("crlf"), "\n", "\r\n"))
	m.Write("bom.sh", settings.UTF8BOM+"#!/bin/bash\nif [[ $(cat) =~ ran-bom|rm.-rf ]]; then exit 2; fi\n")
	m.Write("timeout.sh", "#!/bin/sh\nif grep -q ran-timeout; then sleep 6; fi\n")
	m.Write("encoding.py", "import json, sys\nif 'ran-encoding' in json.load(sys.stdin)['tool_input']['command']:\n    sys.exit(2)\n")
	for name, mode := range map[string]os.FileMode{"mode.sh": 0o644, "bom.sh": 0o755} {
		if err := os.Chmod(filepath.Join(m.Project, name), mode); err != nil {
			t.Fatal(err)
		}
	}
	m.Write("src/empty", "")
	m.Write(".claude/settings.json", `{"hooks": {"PreToolUse": [`+strings.Join([]string{
		group("Bash", "./relative.sh", ""), group("Bash", "$CLAUDE_PROJECT_DIR/unquoted.sh", ""),
		group("Bash", `"$CLAUDE_PROJECT_DIR"\backslash.sh`, ""), group("Bash", anchored("crlf"), ""), group("Bash", anchored("mode"), ""),
		group("Bash", anchored("bom"), ""), group("bash", anchored("matcher"), ""),
		group("Bash", anchored("timeout"), `, "timeout": 4000, "onFailure": "block"`),
		group("Bash", `python3 "$CLAUDE_PROJECT_DIR"/encoding.py`, ""),
	}, ",\n")+"]}}")
	m.Write(".claude/settings.local.json", `{"hooks": {"preToolUse": [`+group("Bash", anchored("event"), "")+"]}}")
	m.Write(".claude/hooks.json", `{"hooks": {"PreToolUse": [`+group("Bash", anchored("stray"), "")+"]}}")

	ran := func() (got []string) {
		steps := []agenttest.Step{agenttest.Shell("cd src")}
		for _, word := range append(words, "harmless") {
			steps = append(steps, agenttest.Shell("touch ran-"+word+` # （一時）"`))
		}
		client.Run(t, m.Box, agenttest.Session{Steps: steps, Env: []string{"PYTHONIOENCODING=cp932:surrogateescape"}}).Want(t, 0)
		for _, word := range append(words, "harmless") {
			if os.Remove(filepath.Join(m.Project, "src", "ran-"+word)) == nil {
				got = append(got, word)
			}
		}
		return got
	}
	if got := ran(); len(got) != len(words)+1 {
		t.Fatalf("before the fixes, only these got past their guards: %v", got)
	}
	fixed := m.Hookcap("doctor", "--fix", "--yes", "--host", "claude").Want(t, 0)
	if proved := strings.Count(fixed.Stdout, "fixed and proved"); proved != len(words)-1 { // no built-in call makes a hook stall
		t.Errorf("%d fixes are proved:\n%s", proved, fixed.Stdout)
	}
	if got := ran(); !slices.Equal(got, []string{"harmless"}) {
		t.Errorf("after the fixes, these got past: %v\n%s", got, fixed.Stdout)
	}
}

// Codex runs only the very entry that its user has approved.
func TestFixDoesNotCostAGuardItsTrust(t *testing.T) {
	t.Parallel()
	for trusted, want := range map[bool]string{true: "Codex would skip guard.sh once it is edited", false: "fixed and proved"} {
		b := sandbox.New(t)
		b.Write("guard.sh", "#!/bin/sh\nif grep -q 'rm -rf'; then echo no >&2; exit 2; fi\n")
		b.Run(b.Command(sandbox.Need(t, "git"), "init")).Want(t, 0)
		file := b.Write(".codex/hooks.json", runHooks("./guard.sh"))
		if trusted {
			loopTrust(b, file, "./guard.sh")
		}
		b.Hookcap("doctor", "--fix", "--yes", "--host", "codex").Want(t, 1, want)
		if kept := b.Read(file) == runHooks("./guard.sh"); kept != trusted {
			t.Errorf("trusted is %t, and the file is now %s", trusted, b.Read(file))
		}
	}
}

// BenchmarkHundredCases reports how many times longer a suite takes than its hooks alone.
func BenchmarkHundredCases(b *testing.B) {
	box, hook := sandbox.New(b), "if grep -q forbidden; then exit 2; fi"
	box.Write(".claude/settings.json", runHooks(hook))
	box.Write("hookcap.yaml", strings.Repeat("- {name: a, input: {command: ls}, expect: proceed}\n", 100))
	sandbox.Binary(b)
	var bare, suite time.Duration
	for b.Loop() {
		start := time.Now()
		for range 100 {
			box.Run(box.Command("/bin/sh", "-c", hook))
		}
		bare, start = bare+time.Since(start), time.Now()
		box.Hookcap("test").Want(b, 0, "100 passed")
		suite += time.Since(start)
	}
	b.ReportMetric(float64(suite)/float64(bare), "x-hooks")
	b.ReportMetric((suite-bare).Seconds()*10/float64(b.N), "ms/case")
}

// Claude Code takes no offence at a byte order mark in its settings.
func TestFixRevivesSettingsWithABOM(t *testing.T) {
	client, b := agenttest.Codex(t), sandbox.New(t)
	loopTrust(b, b.Write(".codex/hooks.json", settings.UTF8BOM+runHooks(runGuard)), runGuard)
	ran := func() bool {
		client.Run(t, b, agenttest.Session{Steps: []agenttest.Step{agenttest.Shell("touch forbidden")}})
		return os.Remove(filepath.Join(b.Project, "forbidden")) == nil
	}
	if !ran() {
		t.Fatal("the guard works in spite of the mark")
	}
	if b.Hookcap("doctor", "--fix", "--yes").Want(t, 0, "fixed and proved: settings-bom"); ran() {
		t.Error("the guard is still dead")
	}
}
