package rules

import (
	"bytes"
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// A Call is a recorded call, with what the agent made of it.
type Call struct {
	*capture.Call
	Agent   agent.Agent
	Event   string
	Verdict verdict.Verdict // as the agent's judge gave it, before any accident is counted
	// Disk has this machine's scripts. It is nil for a call from elsewhere.
	Disk *script.Disk
	// Peers are the other hooks' answers to the same occurrence of the event.
	Peers []Call

	// The rest is known only of a call that has been run again.
	Trace *trace.Trace
	// Again runs the hook once more, with one thing changed.
	Again func(Change) verdict.Verdict
	// Idle is set when the hook did nothing in any of its calls.
	Idle bool
}

// A Change is another way to give a hook the same call. What is not set stays as it was.
type Change struct {
	Stdin []byte
	Dir   string
	Pipe  bool // stdin is a pipe, whatever it was
}

// A run is a recorded call under examination.
type run struct {
	subject
	call       *capture.Call
	definition *capture.Definition // the call's entry; empty if that is not known
	payload    agent.Payload
	verdict    verdict.Verdict
	stderr     string      // as text, whatever its encoding
	lines      []complaint // of stderr, or of the reason that the hook did not start
	peers      []Call
	past       past // of its hook, before this call

	trace *trace.Trace
	again func(Change) verdict.Verdict
	idle  bool
}

func newRun(c Call) *run {
	x := &c.Context
	if x.OS != runtime.GOOS {
		c.Disk = nil
	}
	r := &run{call: c.Call, payload: c.Agent.Payload(c.Stdin.Data), verdict: c.Verdict, stderr: errorText(c.Call), peers: c.Peers}
	r.trace, r.again, r.idle = c.Trace, c.Again, c.Idle
	r.lines = splitComplaints(r.complaints())
	r.subject = subject{host: c.Agent, facts: c.Agent.Facts().On(c.Event), os: x.OS, dir: x.Dir, path: x.Env["PATH"], disk: c.Disk, field: "command"}
	r.isSet = func(name string) bool { return x.Env[name] != "" || slices.Contains(x.EnvNames, name) }
	r.project = cmp.Or(x.Env[r.facts.ProjectDirVar], x.Project)
	r.definition = cmp.Or(c.Hook, &capture.Definition{})
	r.file, r.failsClosed = r.definition.File, r.definition.OnFailure == "block"
	r.event, _ = r.facts.Event(c.Event)
	r.vars = func(name string) (string, bool) {
		if name == "HOME" && r.disk != nil {
			return os.LookupEnv(name)
		}
		if name == script.RepositoryRoot {
			return x.Project, x.Project != "" && r.disk != nil
		}
		value, known := x.Env[name]
		return value, known
	}
	args := c.Command.Args
	if len(args) > 0 && c.Command.Text != "" {
		r.shell, args = args[0], nil
	}
	r.read(c.Command.Text, args)
	return r
}

const terminalEscape lazy.Pattern = "\x1b\\[[0-9;]*[A-Za-z]"

// errorText returns the start and the end of stderr, where causes are stated.
func errorText(c *capture.Call) string {
	const part = 8 << 10
	data := c.Stderr.Data
	if len(data) == 0 && c.Context.OS == "windows" && c.Result.ExitCode != 0 {
		data = c.Stdout.Data // where WSL's launcher complains
	}
	if len(data) > 2*part {
		head, tail := data[:part], data[len(data)-part:]
		data = slices.Concat(head[:bytes.LastIndexByte(head, '\n')+1], tail[bytes.IndexByte(tail, '\n')+1:])
	}
	text := string(data)
	if bytes.IndexByte(data, 0) >= 0 && c.Context.OS == "windows" {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().String(text)
	} else if damage, legacy := codepage.AnalyzeOutput(codepage.Page{Number: c.Context.CodePage}, data); legacy {
		text = damage.Page.Decode(data)
	}
	if strings.Contains(text, "\x1b") {
		text = terminalEscape.Regexp().ReplaceAllString(text, "")
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

func (r *run) exited(code int) bool {
	return r.call.Result.Status == capture.Exited && r.call.Result.ExitCode == code
}

// endedBadly reports whether the hook ended by itself with any status but 0, or never started.
func (r *run) endedBadly() bool {
	result := &r.call.Result
	return result.Status != capture.Unfinished && result.Interrupted == "" && !r.exited(0)
}

// complaints returns stderr, or the reason that the hook could not be started.
func (r *run) complaints() string { return cmp.Or(r.call.Result.Error, r.stderr) }

// fault returns an error that leads with what the agent did about the call.
func (r *run) fault(why, fix string, evidence ...finding.Evidence) *report {
	return r.blame(cause(why, fix).add(evidence...))
}

// blame gives a cause the call's outcome as its consequence.
func (r *run) blame(f *report) *report {
	if f.Consequence = r.verdict.Consequence(); r.blockedBy2() && !r.failsClosed {
		f.Consequence += " by accident, not by a policy"
	}
	f.Try = finding.Try{Command: "replay", Call: r.call.ID}
	return f
}

// faultIfSaid returns a fault if a line of stderr has a wording.
func (r *run) faultIfSaid(wording lazy.Pattern, why, fix string) *report {
	if line := wording.Line(r.stderr); line != "" {
		return r.fault(why, fix, said(line))
	}
	return nil
}

func (r *run) blockedBy2() bool { return r.exited(2) && r.verdict.Effect == verdict.Block }

// problem returns the verdict's first problem of one of the kinds.
func (r *run) problem(kinds ...verdict.Kind) (verdict.Problem, bool) {
	for _, p := range r.verdict.Problems {
		if slices.Contains(kinds, p.Kind) {
			return p, true
		}
	}
	return verdict.Problem{}, false
}

func (r *run) fromProblem(p verdict.Problem) *report {
	f := r.fault(p.Message, p.Fix)
	if !p.Harmful {
		f.asNote().costs("")
	} else if r.blockedBy2() {
		f.asWarning().costs("only the exit status counted")
	}
	return f.about(string(p.Kind) + " " + phrase.Clip(p.Field))
}
