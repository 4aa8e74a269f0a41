package diagnose

import (
	"bytes"
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/history"
	"hookcap/internal/shell"
	"hookcap/internal/verdict"
)

// A run is a recorded call under examination.
type run struct {
	subject
	call    *capture.Call
	verdict verdict.Verdict
	stderr  string // as text, whatever its encoding
	// streak counts the hook's blocks of a stop in a row, this one included; 0 if earlier calls are not known.
	streak int

	complaintLines memo[[]complaint]
}

// readRun returns a run that lacks only its verdict.
func readRun(a *Analysis, d *disk) *run {
	c, x := a.Call, &a.Context
	if x.OS != runtime.GOOS {
		d = nil
	}
	r := &run{call: c, stderr: errorText(c)}
	r.subject = subject{host: a.Agent, os: x.OS, dir: x.Dir, path: x.Env["PATH"], disk: d}
	r.isSet = func(name string) bool { return x.Env[name] != "" || slices.Contains(x.EnvNames, name) }
	r.project = cmp.Or(x.Env[r.host.Facts().ProjectDirVar], x.Project)
	if c.Hook != nil {
		r.file, r.failsClosed = c.Hook.File, c.Hook.OnFailure == "block"
	}
	r.event, _ = r.host.Facts().Event(a.Event)
	r.vars = func(name string) (string, bool) {
		if name == "HOME" && d != nil {
			return os.LookupEnv(name)
		}
		value, known := x.Env[name]
		return value, known
	}
	if len(c.Command.Args) > 0 {
		r.shell = c.Command.Args[0]
	}
	switch {
	case c.Command.Text == "":
		r.command = execCommand(c.Command.Args, r.vars)
	case shell.IsPowerShell(r.shell):
		r.command = powerShellCommand(c.Command.Text, r.vars)
	default:
		r.command = posixCommand(c.Command.Text, r.vars)
	}
	return r
}

func (r *run) findings() []Finding {
	if r.call.Result.Status == "" || history.PayloadOnly(r.call) {
		return nil
	}
	var all []Finding
	for _, rule := range rules {
		check, ok := rule.check.(callRule)
		if !ok || r.explained && rule.role == cause {
			continue
		}
		for _, f := range check.checkCall(r) {
			f.Rule, f.Call, f.Hook, f.Count = rule.id, r.call.ID, r.call.Command.String(), 1
			if f.File == "" && r.call.Hook != nil {
				f.File, f.Line = r.call.Hook.File, r.call.Hook.Line
			}
			r.explained = r.explained || rule.role == cause && f.Serious()
			all = append(all, f)
		}
	}
	slices.SortStableFunc(all, bySeverity)
	return all
}

func bySeverity(a, b Finding) int { return b.Severity.rank() - a.Severity.rank() }

const terminalEscape pattern = "\x1b\\[[0-9;]*[A-Za-z]"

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
		text = terminalEscape.regexp().ReplaceAllString(text, "")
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
func (r *run) fault(why, fix string, evidence ...string) Finding {
	consequence := r.verdict.Consequence()
	if r.exited(2) && r.verdict.Effect == verdict.Block && !r.failsClosed {
		consequence += " by accident, not by a policy"
	}
	return Finding{Severity: Error, Message: consequence + ": " + why, Fix: fix, Evidence: evidence, Try: r.replay()}
}

func (r *run) replay() string { return "hookcap replay --id " + shell.Join(r.call.ID) }

// said returns a line of stderr as evidence.
func said(line string) string { return "stderr: " + clip(line) }

func one(f Finding) []Finding { return []Finding{f} }

// problem returns the verdict's first problem of one of the kinds.
func (r *run) problem(kinds ...verdict.Kind) (verdict.Problem, bool) {
	for _, p := range r.verdict.Problems {
		if slices.Contains(kinds, p.Kind) {
			return p, true
		}
	}
	return verdict.Problem{}, false
}

func (r *run) fromProblem(p verdict.Problem) Finding {
	f := r.fault(p.Message, p.Fix)
	if !p.Harmful {
		f.Severity, f.Message = Note, p.Message
	} else if r.exited(2) && r.verdict.Effect == verdict.Block {
		f.Severity, f.Message = Warning, "only the exit status counted: "+p.Message
	}
	f.detail = string(p.Kind) + " " + clip(p.Field)
	return f
}
