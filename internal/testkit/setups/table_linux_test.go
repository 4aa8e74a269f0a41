package setups

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/internal/agent/codex"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// A row is one way to set hooks up. The agent is asked to call one tool.
type row struct {
	name string
	// files are by path, and "~/" starts one in the home. In them, and in args, GUARD starts
	// the guard below, PYTHON is its interpreter, $P is the project and $H the home.
	// $GIT is a Git for Windows that is not installed.
	files configs.Tree
	// before is a shell script that is run in the project first.
	before string
	env    []string // more variables for the agent
	dir    string   // where the agent starts, relative to the project
	atTop  bool     // `on` is run in the project's own folder, and `status` where the agent starts
	args   []string
	step   *agenttest.Step // the tool call, if it is not a shell command
	on     agenttest.Setup

	// These say what the newest release does. They keep a row from agreeing by testing nothing.
	blocks bool
	skips  bool // the agent does not run the hook
	// missed is set when a route leaves the hook alone. It holds a part of what hookcap says of that.
	missed map[route]string
	// outcome is a part of the outcome that list gives, if that matters.
	outcome string

	only   []route // the routes to try, if not all that the agent has
	recent bool    // an older release would refuse its arguments
	guests bool    // Copilot CLI is tried too
}

// A route is a way to turn capture on.
type route string

const (
	on      route = "on"
	inPlace route = "on --in-place"
	run     route = "run"

	onObserving  route = "on --observe"
	runObserving route = "run --observe"
)

// guard notes how it was started, says something, and does what its first argument asks.
const guard = `import json, os, subprocess, sys, time
sys.stdin.buffer.read()
how = sys.argv[1] if sys.argv[1:] else "2"
with open(os.path.join(os.path.dirname(os.path.abspath(__file__)), "notes"), "a") as notes:
    names = ["PROBE", "MSYS2_ARG_CONV_EXCL", "MSYS2_ENV_CONV_EXCL", "CLAUDE_PROJECT_DIR", "BASH_ENV", "GOMEMLIMIT"]
    print(json.dumps([sys.argv[1:], os.getcwd(), [os.environ.get(name) for name in names]]), file=notes)
if how == "deny":
    print(json.dumps({"hookSpecificOutput": {"hookEventName": sys.argv[2], "permissionDecision": "deny", "permissionDecisionReason": "guard-" + "says"}}))
    sys.exit(0)
print("guard-" + "says", file=sys.stderr, flush=True)
if how == "hang":
    time.sleep(60)
if how == "child":
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(2)"])
    sys.exit(2)
sys.exit(int(how))
`

// A client is a real agent, and what is expected of it.
type client struct {
	name   string
	start  func(*agenttest.Machine, testing.TB) agenttest.Client
	routes []route
	newest bool
	guest  bool // it only reads another agent's settings, and is never captured
}

// did is what can be seen of a session from outside.
type did struct {
	ToolRan, Heard bool
	Requests       int
	Notes          []string
}

func TestLinux(t *testing.T) {
	linux := func(start func(testing.TB) agenttest.Client) func(*agenttest.Machine, testing.TB) agenttest.Client {
		return func(_ *agenttest.Machine, t testing.TB) agenttest.Client { return start(t) }
	}
	all := []route{on, inPlace, run, onObserving, runObserving}
	play(t, agenttest.Linux, claudeRows(),
		client{name: "claude", start: linux(agenttest.Claude), routes: all, newest: true},
		client{name: "claude-old", start: linux(agenttest.ClaudeOld), routes: all},
		client{name: "copilot-guest", start: linux(agenttest.Copilot), routes: []route{inPlace, onObserving}, guest: true})
	play(t, agenttest.Linux, geminiRows(), client{name: "gemini", start: linux(agenttest.Gemini), routes: []route{run}, newest: true})
	play(t, agenttest.Linux, copilotRows(), client{name: "copilot", start: linux(agenttest.Copilot), routes: []route{run, runObserving}, newest: true})
	play(t, agenttest.Linux, codexRows(),
		client{name: "codex", start: linux(agenttest.Codex), routes: []route{run, runObserving}, newest: true},
		client{name: "codex-old", start: linux(agenttest.CodexOld), routes: []route{run, runObserving}})
}

func TestWindows(t *testing.T) {
	play(t, agenttest.Windows, windowsClaudeRows(), client{
		name: "claude", start: func(m *agenttest.Machine, _ testing.TB) agenttest.Client { return m.Claude() }, routes: []route{on, inPlace, run}, newest: true,
	})
	play(t, agenttest.Windows, windowsCodexRows(), client{
		name: "codex", start: func(m *agenttest.Machine, _ testing.TB) agenttest.Client { return m.Codex() }, routes: []route{run}, newest: true,
	})
}

func play(t *testing.T, machine func(testing.TB, agenttest.Setup) *agenttest.Machine, rows []row, clients ...client) {
	for _, c := range clients {
		for _, r := range rows {
			if c.guest && !r.guests || r.recent && !c.newest {
				continue
			}
			t.Run(c.name+"/"+r.name, func(t *testing.T) {
				t.Parallel()
				s := stage{t: t, Machine: machine(t, r.on), row: r, client: c}
				s.build()
				bare := s.session()
				if c.newest && (bare.ToolRan == r.blocks || r.skips && bare.Notes != nil) {
					t.Fatalf("bare, the agent did %+v, which is not what the row is about\n%s", bare, s.heard)
				}
				for _, way := range c.routes {
					if r.only == nil && (way == inPlace || way == run) || slices.Contains(r.only, way) {
						s.compare(way, bare)
					}
				}
			})
		}
	}
}

// A stage is one row on one machine.
type stage struct {
	*agenttest.Machine
	t      *testing.T
	row    row
	client client

	written configs.Tree // by path on this system
	heard   string       // what the last session gave, for messages
}

func (s *stage) fill(text string) string {
	slashed := func(path string) string { return strings.ReplaceAll(s.Path(path), `\`, "/") }
	return strings.NewReplacer("GUARD", s.Python+" '"+slashed("guard.py")+"'", "PYTHON", s.Python, "$P", slashed("."), "$H", slashed(s.Home),
		"$GIT", slashed(filepath.Join(os.Getenv("HOOKCAP_TEST_WINE"), "programs", "Git"))).Replace(text)
}

func (s *stage) build() {
	s.written = configs.Tree{}
	s.Write("guard.py", "#!/usr/bin/env python3\n"+guard)
	for name, content := range s.row.files {
		if rest, atHome := strings.CutPrefix(name, "~/"); atHome {
			name = filepath.Join(s.Home, rest)
		} else if name == managed {
			name = filepath.Join(s.Home, "managed", "managed-settings.json")
			s.Env = append(s.Env, "HOOKCAP_MANAGED_DIR="+s.Path(filepath.Dir(name)))
		}
		s.written[s.Write(name, s.fill(content))] = s.fill(content)
	}
	if s.row.before != "" {
		s.Exec("", "sh", "-ec", s.row.before).Want(s.t, 0)
	}
	s.trustCodexHooks()
}

// trustCodexHooks does what a user does in /hooks, unless the row has a config.toml of its own.
func (s *stage) trustCodexHooks() {
	path := filepath.Join(s.Home, ".codex", "config.toml")
	if _, own := s.written[path]; own {
		return
	}
	config := fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", s.Path("."))
	for file, content := range s.written {
		if filepath.Base(filepath.Dir(file)) != ".codex" {
			continue
		}
		for _, h := range settings.Parse(codex.Agent.Interpret, s.Path(file), settings.User, []byte(content)).Hooks {
			key, hash := codex.Trust(h)
			config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, hash)
		}
	}
	s.Write(path, config)
}

func (s *stage) hookcap(args ...string) sandbox.Result {
	cmd := s.Command(s.Binary(), args...)
	cmd.Dir = filepath.Join(s.Project, s.row.dir)
	return s.Run(cmd)
}

func (s *stage) session(via ...string) did {
	s.Write("notes", "")
	session := agenttest.Session{Via: via, Dir: filepath.Join(s.Project, s.row.dir), Steps: []agenttest.Step{agenttest.Shell(`echo "tool-$((1+1))"`)}}
	if s.Python == "python3" {
		// The sandbox makes sockets there, whose paths must be short.
		short, err := os.MkdirTemp("", "s")
		configs.Must(s.t, err)
		defer os.RemoveAll(short)
		session.Env = []string{"TMPDIR=" + short, "CLAUDE_CODE_TMPDIR=" + short}
	}
	if s.row.step != nil {
		session.Steps[0], session.Allow = *s.row.step, []string{"Bash", "PowerShell", "Skill", "Agent", "mcp__tools"}
	}
	for _, variable := range s.row.env {
		session.Env = append(session.Env, s.fill(variable))
	}
	for _, arg := range s.row.args {
		session.Args = append(session.Args, s.fill(arg))
	}
	got := s.client.start(s.Machine, s.t).Run(s.t, s.Box, session)
	s.heard = fmt.Sprintf("%s%+v", got.Stderr, got.Tools)
	return did{got.Reached("tool-2"), got.Reached("guard-says"), len(got.Requests), slices.Sorted(strings.Lines(s.Read("notes")))}
}

// compare runs the row with capture on, and holds both the agent and hookcap's claims against the bare run.
func (s *stage) compare(way route, bare did) {
	var captured did
	var said string
	if way == run || way == runObserving {
		captured = s.session(append([]string{s.Binary()}, strings.Fields(string(way))...)...)
		said = s.heard
	} else {
		args := strings.Fields(string(way))
		if s.row.atTop {
			s.Run(s.Command(s.Binary(), args...)).Want(s.t, 0)
			args = []string{"status"}
		}
		turnedOn := s.hookcap(args...)
		said, captured = turnedOn.Stdout+turnedOn.Stderr, s.session()
		s.hookcap("off").Want(s.t, 0)
	}
	if diff := cmp.Diff(bare, captured); diff != "" {
		s.t.Errorf("%s changes what the agent does (-bare +captured):\n%s\n%s\n%s", way, diff, said, s.heard)
	}
	for path, content := range s.written {
		if now := s.Read(path); now != content && filepath.Base(path) != "config.toml" && filepath.Base(path) != ".claude.json" {
			s.t.Errorf("after %s, %s holds:\n%s", way, path, now)
		}
	}
	s.checkClaims(way, said, captured)
	s.hookcap("clean").Want(s.t, 0)
}

func (s *stage) checkClaims(way route, said string, captured did) {
	type judged struct {
		Effect  string `json:"effect"`
		Outcome string `json:"outcome"`
	}
	calls := sandbox.Rows[struct {
		Verdict judged `json:"verdict"`
	}](s.t, s.hookcap("list", "--json").Stdout)
	why, missed := s.row.missed[way]
	blocked, outcomes := false, ""
	for _, call := range calls {
		blocked, outcomes = blocked || call.Verdict.Effect == "block", outcomes+call.Verdict.Outcome+"\n"
	}
	switch {
	case len(calls) > 0 && blocked == captured.ToolRan:
		s.t.Errorf("%s: the agent did %+v, but list says:\n%s", way, captured, outcomes)
	case s.client.guest && len(calls) > 0:
		s.t.Errorf("%s: a guest's calls were recorded as another agent's:\n%s", way, outcomes)
	case !s.client.guest && (way == onObserving || way == runObserving) && strings.Count(outcomes, "observed") < 3:
		s.t.Errorf("%s observed too few events:\n%s\n%s", way, outcomes, said)
	case !s.client.guest && !missed && len(calls) == 0 && captured.Notes != nil && !strings.Contains(said, "are not captured"):
		s.t.Errorf("%s captured nothing of %+v, and does not say so:\n%s", way, captured, said)
	case !s.client.newest:
	case !strings.Contains(said, why):
		s.t.Errorf("%s does not say %q:\n%s", way, why, said)
	case (len(calls) == 0) != (missed || s.row.skips) || len(calls) > 0 && len(calls) < len(captured.Notes):
		s.t.Errorf("%s captured %d calls of %+v:\n%s", way, len(calls), captured, said)
	case len(calls) > 0 && !strings.Contains(outcomes, s.row.outcome):
		s.t.Errorf("%s: list says %q, not %q", way, outcomes, s.row.outcome)
	}
}

// hook returns a settings file with one entry on the event before a tool, and any more members.
func hook(entry string, more ...string) string { return hookOn("PreToolUse", entry, more...) }

func hookOn(event, entry string, more ...string) string {
	return "{" + strings.Join(append(more, `"hooks": {"`+event+`": [{"hooks": [{"type": "command", `+entry+`}]}]}`), ", ") + "}\n"
}

// command returns the field for a command line.
func command(line string) string { return `"command": ` + settings.Quote(line) }
