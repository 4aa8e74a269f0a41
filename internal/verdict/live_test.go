//go:build linux

package verdict_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/codex"
	"hookcap/internal/render"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/verdict"
)

// A reply is what one hook gives. In stdout, $E is the event, $C a marker of the
// trial and $F a file of its own.
type reply struct {
	stdout, stderr string
	exit           int
	failClosed     bool // the hook has "onFailure":"block"
	held           bool // a background child keeps stdout open
}

// A trial is the replies of the hooks that answer one occurrence of an event.
type trial []reply

// A rig is a client set up so that the hooks of one event play many trials in one
// session. A hook learns its trial from a marker that the test plants in the payload.
type rig struct {
	t       *testing.T
	box     *sandbox.Box
	host    agent.Agent
	client  agenttest.Client
	version string
	event   string
	trials  []trial
	hooks   map[string][]object
	tool    func(trial int) string // the tool that the hooks were asked about
}

type object = map[string]any

// seen is what a client did in one trial.
type seen struct {
	effect            verdict.Effect
	updated, turnEnds bool
}

// The hooks of a rig: two plain ones, and one that fails closed.
const closedSlot = 2

func newRig(t *testing.T, h agent.Agent, client agenttest.Client, event string, trials []trial) *rig {
	r := &rig{t: t, box: sandbox.New(t), host: h, client: client, event: event, trials: trials, hooks: map[string][]object{}}
	r.tool = func(int) string { return "Write" }
	used := map[int]bool{}
	for i, replies := range trials {
		for slot, reply := range replies {
			if reply.failClosed {
				slot = closedSlot
			}
			used[slot] = true
			name := fmt.Sprintf("trials/%d.%d", i, slot)
			script := fmt.Sprintf(": >>%[1]s.ran; cat %[1]s.out; cat %[1]s.err >&2; exit %d", name, reply.exit)
			if reply.held {
				script = "sleep 4 & " + script
			}
			r.box.Write(name, script)
			r.box.Write(name+".out", r.fill(i, reply.stdout))
			r.box.Write(name+".err", reply.stderr)
		}
	}
	for slot := range used {
		handler := object{"type": "command", "command": pickTrial + fmt.Sprintf(`[ ! -f "trials/$n.%[1]d" ] || . "./trials/$n.%[1]d"`, slot)}
		if slot == closedSlot {
			handler["onFailure"] = "block"
		}
		r.hooks[event] = append(r.hooks[event], object{"hooks": []object{handler}})
	}
	return r
}

// pickTrial sets n from the payload's marker, or else from the number of the tool call.
const pickTrial = `read -r n; case $n in *trial-*) n=${n##*trial-};; *) n=${n##*toolu_};; esac; n=${n%%[!0-9]*}; `

func marker(i int) string        { return fmt.Sprintf("trial-%d-", i) }
func contextMarker(i int) string { return fmt.Sprintf("context-%d-", i) }

func (r *rig) path(folder string, i int) string {
	return filepath.Join(r.box.Project, folder, marker(i))
}

func (r *rig) exists(folder string, i int) bool {
	_, err := os.Stat(r.path(folder, i))
	return err == nil
}

func (r *rig) fill(i int, text string) string {
	return strings.NewReplacer("$E", r.event, "$C", contextMarker(i), "$F", r.path("free", i)+"updated").Replace(text)
}

const nextPrompt = "the-next-prompt"

// run plays a session, with enough prompts to go on after each of turns that end.
func (r *rig) run(s agenttest.Session, turns int) agenttest.Result {
	s.Timeout = 8 * time.Minute
	settings, _ := json.Marshal(object{"hooks": r.hooks})
	if r.host == codex.Agent {
		r.box.Write(filepath.Join(r.box.Home, ".codex", "hooks.json"), string(settings))
		s.Args = append(s.Args, "--dangerously-bypass-hook-trust")
		return r.client.Run(r.t, r.box, s)
	}
	r.box.Write(".claude/settings.json", string(settings))
	for range turns {
		s.Prompts = append(s.Prompts, nextPrompt)
	}
	return r.client.Run(r.t, r.box, s)
}

// compare holds the verdict on each trial against what the client did.
func (r *rig) compare(got agenttest.Result, observe func(i int) seen) {
	for i, replies := range r.trials {
		if ran, _ := filepath.Glob(filepath.Join(r.box.Project, "trials", fmt.Sprintf("%d.*.ran", i))); len(ran) != len(replies) {
			r.t.Fatalf("%d of the hooks ran in %+v\n%.2000s%s", len(ran), replies, got.Stdout, got.Stderr)
		}
		var calls []*capture.Call
		for _, reply := range replies {
			call := exited(r.host.Facts().Name, r.event, r.tool(i), reply.exit, r.fill(i, reply.stdout), reply.stderr)
			call.Context.HostVersion, call.Stdout.Held = r.version, reply.held
			if reply.failClosed {
				call.Hook.OnFailure = "block"
			}
			calls = append(calls, call)
		}
		v := combine(calls...)
		if did := observe(i); did != (seen{v.Effect, v.InputUpdated, v.TurnEnds}) {
			r.t.Errorf("%+v\nthe client did %+v, but: %s", replies, did, render.Sentence(v))
		}
		// An error quotes the output to the model.
		quoted := v.Failed() && !replies[0].held
		if reached := got.Reached(contextMarker(i)); !quoted && reached != strings.Contains(v.Context, contextMarker(i)) {
			r.t.Errorf("%+v\ncontext reached the model: %t, but the verdict has %q", replies, reached, v.Context)
		}
	}
	r.t.Logf("%d trials", len(r.trials))
}

func blockedIf(blocked bool) verdict.Effect {
	if blocked {
		return verdict.Block
	}
	return verdict.Proceed
}

// halts bounds the number of turns that the trials can end.
func (r *rig) halts() int {
	turns := 1
	for _, replies := range r.trials {
		if text := fmt.Sprint(replies); strings.Contains(text, "continue") || strings.Contains(text, "interrupt") {
			turns += 2
		}
	}
	return turns
}

func ended(tool agenttest.ToolResult) bool {
	return !tool.Answered || strings.Contains(tool.Beside, nextPrompt)
}
