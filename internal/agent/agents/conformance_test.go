package agents_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/agent/claude"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/verdict"
)

// TestConformance holds every listed agent to what the rest of hookcap takes for granted.
func TestConformance(t *testing.T) {
	for _, a := range agents.All() {
		for name, check := range map[string]func(*testing.T, agent.Agent){
			"facts": factsAreComplete, "samples": samplesAreItsOwn, "real payloads": realPayloadsFit,
			"settings": findsItsOwnHook, "verdicts": verdictsFitTheEvents, "shell": runsACommand, "routes": canBeCaptured,
		} {
			t.Run(a.Facts().Name+"/"+name, func(t *testing.T) { check(t, a) })
		}
	}
}

func factsAreComplete(t *testing.T, a agent.Agent) {
	facts := a.Facts()
	if named, err := agents.Named(facts.Name); err != nil || named != a || strings.Trim(facts.Name, "abcdefghijklmnopqrstuvwxyz") != "" {
		t.Errorf("the name %q must be its own, and in small letters, as wrapped entries hold it", facts.Name)
	}
	if facts.Title == "" || facts.Folder == "" || facts.SettingsFile == "" || len(facts.Formats) == 0 || facts.Events[0].Measured && !agent.Older("0.0.0", facts.Version) {
		t.Errorf("a fact is missing in %+v", facts)
	}
	if first := facts.Events[0]; first.Gate != verdict.GateTool || !first.AboutTool() {
		t.Errorf("the first event is %s, which does not come before a tool", first.Name)
	}
	seen := map[string]bool{}
	for _, e := range facts.Events {
		if seen[e.Name] || e.Timeout <= 0 || (e.Gate == verdict.GateStep) != (e.Step != "") || e.Tests != agent.GivenName && e.Subject == "" {
			t.Errorf("the event is listed twice, or is incomplete: %+v", e)
		}
		seen[e.Name] = true
	}
	for _, name := range facts.Variables {
		if regexp.MustCompile(`KEY|TOKEN|SECRET|PASSWORD|EMAIL`).MatchString(name) {
			t.Errorf("%s must not be recorded", name)
		}
	}
}

func samplesAreItsOwn(t *testing.T, a agent.Agent) {
	for _, event := range a.Facts().Events {
		facts := a.Facts().On(event.Name)
		for _, name := range append(facts.SampleTools(), `mcp__odd"$P`) {
			for _, project := range []string{"/home/a b/$TOOL", `C:\Users\表 "x"`} {
				p := a.Payload(facts.Sample(event.Name, name, project))
				if !gjson.ValidBytes(p.Raw) || p.Get(p.Fields.Dir) != project || agents.Sender(p.Raw) != a || !facts.Gets(event.Name, p.Event()) ||
					event.Subject != "" && p.Get(event.Subject) == "" || event.AboutTool() && p.Tool() != name {
					t.Fatalf("%s", p.Raw)
				}
				tool, _ := facts.Tool(name)
				for _, m := range tool.Input {
					if event.AboutTool() && m.Required && event.Gate != verdict.GatePermission && p.Get(p.Fields.Input+"."+m.Name) == "" {
						t.Errorf("%s lacks %s", p.Raw, m.Name)
					}
				}
			}
		}
	}
	if p := a.Payload(a.Facts().Sample(a.Facts().Events[0].Name, "", "/p")); p.Get(p.Fields.Command) == "" {
		t.Errorf("the first sample tool must be the shell: %s", p.Raw)
	}
}

// hostData returns the folder of what was measured on the agent's real client.
func hostData(t *testing.T, a agent.Agent) string {
	folders, _ := filepath.Glob(sandbox.Repo(t, "testdata", "hosts", a.Facts().Name+"*"))
	if len(folders) != 1 {
		t.Fatalf("testdata/hosts must have one folder for the agent, not %q", folders)
	}
	return folders[0]
}

func realPayloadsFit(t *testing.T, a agent.Agent) {
	paths, _ := filepath.Glob(filepath.Join(hostData(t, a), "payloads", "*.json"))
	deeper, _ := filepath.Glob(filepath.Join(hostData(t, a), "payloads", "*", "*.json"))
	if paths = append(paths, deeper...); len(paths) == 0 && a.Facts().Events[0].Measured {
		t.Fatal("it has no payloads")
	}
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		configs.Must(t, err)
		p := a.Payload(raw)
		event, known := a.Facts().Event(p.Event())
		named := strings.FieldsFunc(filepath.Base(path), func(r rune) bool { return r == '.' || r == '-' })[0]
		if !known || !a.Facts().Gets(named, p.Event()) || agents.Sender(raw) != a || event.Subject != "" && p.Get(event.Subject) == "" {
			t.Errorf("%s: known %t, sender %s, subject %q", path, known, agents.Sender(raw).Facts().Name, event.Subject)
		}
		want, got := keys(gjson.ParseBytes(raw)), keys(gjson.ParseBytes(a.Facts().Sample(p.Event(), p.Tool(), "/p")))
		if !slices.Equal(got, want) {
			t.Errorf("%s: the sample has %q, want %q", path, got, want)
		}
	}
}

func keys(object gjson.Result) []string {
	var names []string
	for name := range object.Map() {
		// These come only with a subagent, an MCP tool, a compaction or a recent release.
		if !slices.Contains([]string{"agent_id", "agent_type", "parent_agent_id", "agentId", "agentType", "parentAgentId", "mcp_context", "mcp_server", "model", "context_window", "prompt_id"}, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// findsItsOwnHook installs the agent's example project, whose one hook runs "guard" before the shell tool.
func findsItsOwnHook(t *testing.T, a agent.Agent) {
	box, facts := configs.Machine(t, nil), a.Facts()
	configs.Must(t, os.CopyFS(box.Project, os.DirFS(filepath.Join(hostData(t, a), "project"))))
	project, err := agents.Project(box.Project)
	configs.Must(t, err)
	hooks := a.Load(project).Hooks
	if len(hooks) != 1 || hooks[0].Command != "guard" || hooks[0].Timeout != 5*time.Second || agents.OfFile(hooks[0].File.Path) != a {
		t.Fatalf("it loads %v", hooks)
	}
	h := hooks[0]
	p := a.Payload(facts.Sample(h.Event, "", project.Dir))
	for tool, want := range map[string]bool{p.Tool(): true, "other": false} {
		if got, err := a.Matcher(h.Event, h.Matcher).Match(tool); got != want || err != nil {
			t.Errorf("its matcher gives %t for %s: %v", got, tool, err)
		}
	}
	if got := agent.Lookup(a, project, p.Raw, capture.Command{Text: "guard"}); got == nil || *got != *h.Definition() {
		t.Errorf("a running hook finds %+v as its entry", got)
	}
	broken := settings.Parse(a.Interpret, h.File.Path, h.File.Scope, h.File.Raw[:len(h.File.Raw)/2])
	if _, explained := broken.Fatal(); !explained || !broken.Dropped {
		t.Error("half of its file passes for a sound one")
	}
}

func verdictsFitTheEvents(t *testing.T, a agent.Agent) {
	for _, event := range a.Facts().Events {
		stdin := a.Facts().Sample(event.Name, "", "/p")
		ended := func(code int, stderr string) verdict.Verdict {
			return a.Judge(&capture.Call{
				Hook: &capture.Definition{Event: event.Name}, Stdin: capture.Stream{Data: stdin}, Stderr: capture.Stream{Data: []byte(stderr)},
				Result: capture.Result{Status: capture.Exited, ExitCode: code},
			})
		}
		if v := ended(0, ""); event.Plain != agent.PlainPath && (v.Failed() || v.Objects()) || v.Basis.Host != a.Facts().Title || v.Occasion.Gate != event.Gate {
			t.Errorf("%s, a silent success: %+v", event.Name, v)
		}
		if v := ended(2, "why"); (v.Effect == verdict.Block) != event.Exit2Blocks || v.Failed() == event.Exit2Blocks {
			t.Errorf("%s, exit 2: %+v", event.Name, v)
		}
		if v := ended(1, ""); (v.Effect == verdict.Block) != event.FailureBlocks || !v.Failed() {
			t.Errorf("%s, exit 1: %+v", event.Name, v)
		}
	}
}

func runsACommand(t *testing.T, a agent.Agent) {
	box, argv := sandbox.New(t), a.Argv("", "exit 3")
	box.Run(box.Command(argv[0], argv[1:]...)).Want(t, 3)
}

func canBeCaptured(t *testing.T, a agent.Agent) {
	_, swaps := a.(agent.Swapper)
	if _, launches := a.(agent.Launcher); !swaps && !launches {
		t.Error("neither on nor run can capture its hooks")
	}
}

func TestAnUnknownAgentIsNotJudged(t *testing.T) {
	for _, call := range []*capture.Call{
		{Host: "acme", Stdin: capture.Stream{Data: claude.Agent.Facts().Sample("PreToolUse", "", "/p")}},
		{Stdin: capture.Stream{Data: []byte(`{"session_id":"s","hook_event_name":"PreToolUse","timestamp":"2026-01-01T00:00:00Z"}`)}},
	} {
		call.Result = capture.Result{Status: capture.Exited, ExitCode: 2}
		if v := agents.Of(call).Judge(call); v.Effect != verdict.Unknown || v.Outcome() != "unknown agent" || v.Occasion.Event != "PreToolUse" {
			t.Errorf("%q: %+v", call.Host, v)
		}
	}
}
