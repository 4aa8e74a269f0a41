package claude

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/shell"
	"hookcap/internal/verdict"
)

// The releases at which the rules changed.
const (
	// lastEarly is the last release known to wait for a background child that holds stdout,
	// to let a block on a tool cancel {"continue":false}, and to drop a "decision" that
	// comes with another event's hookEventName.
	lastEarly = "2.1.200"
	// firmExit2Since is the first in which exit 2 blocks even when stdout holds JSON that is rejected.
	firmExit2Since = "2.1.214"
	onFailureSince = "2.1.295"
)

var (
	// heldBlocks lists the events on which an answer is an objection when it is refused
	// because a background child holds stdout.
	heldBlocks = []string{"PreToolUse", "PostToolBatch", "TaskCreated", "PreCompact"}
	// misnamedBlocks lists those on which exit 2 blocks even with another event's hookEventName on stdout.
	misnamedBlocks = []string{"PreToolUse", "PreCompact"}
)

const (
	printedNoPath      verdict.Act = "printed no path"
	missedScript       verdict.Act = "exited 2 with a message about a missing file, which does not block on %s"
	leftChild          verdict.Act = "left a background child holding stdout, so its answer was refused"
	ranUnderPowerShell verdict.Act = "ran under PowerShell for want of Git Bash"
	noEffectOnPolicy   verdict.Act = "which has no effect on policy_settings"
)

var dialect = common.Dialect{
	Trim: func(text string) string {
		return strings.TrimFunc(text, func(r rune) bool { return r == '\uFEFF' || unicode.IsSpace(r) && r != '\u0085' })
	},
	PassesForJSON:  func(text string) bool { return text[0] == '{' && text[len(text)-1] == '}' },
	Top:            func(j *common.Judge) []agent.Member { return j.Facts.Output },
	LoneSurrogates: true, LogsAreText: true,
}

type judge struct {
	common.Judge
	early bool
}

func (a client) Judge(call *capture.Call) verdict.Verdict {
	version := call.Context.HostVersion
	j := judge{common.NewJudge(a, &dialect, call), agent.UpTo(version, lastEarly)}
	j.BlockKeepsTurn = j.early
	j.CanFailClosed = !agent.Older(version, onFailureSince)
	if stdout, announced := j.cutAsyncLine(); announced || j.IsAsync() {
		j.InBackground(stdout)
		j.deliverLate(stdout)
	} else if !j.Stopped() {
		j.decide()
	}
	if j.Effect == verdict.Block && j.Event.Name == "ConfigChange" && j.Payload.Get(j.Event.Subject) == "policy_settings" {
		j.Effect, j.Caveat = verdict.Proceed, noEffectOnPolicy.Cause()
	}
	return j.Finish()
}

// cutAsyncLine reports whether stdout, or its first line, says {"async":true}, and
// returns the part that may hold an answer.
func (j *judge) cutAsyncLine() (rest []byte, found bool) {
	announces := func(text []byte) bool {
		answer, err := j.Parse(j.Trim(string(text)))
		return err == nil && answer.Get("async").IsTrue()
	}
	stdout := j.Call.Stdout.Data
	first, rest, _ := bytes.Cut(stdout, []byte("\n"))
	switch {
	case !bytes.Contains(stdout, []byte("true")):
		return stdout, false
	case announces(first) && len(bytes.TrimSpace(rest)) > 0:
		return rest, true
	}
	return stdout, announces(stdout)
}

// decide judges a call that ran to its end. JSON counts on any exit status.
func (j *judge) decide() {
	if j.Event.Plain == agent.PlainPath {
		j.decidePath()
		return
	}
	out := j.ReadStdout()
	if !j.Exited(0) && !j.Exited(2) {
		j.FailByStatus()
	}
	if out.Form == common.Accepted {
		j.ApplyDecision(out.Answer)
	} else if out.Form == common.Misnamed && j.Event.DecisionBlocks && !j.early && out.Answer.Get("decision").Str == "block" {
		j.FailByOutput(out)
		j.Settle(verdict.Block, out.Answer.Get("reason").Str, verdict.Answered.With(`"block"`))
	}
	switch {
	case j.Exited(2):
		j.applyExit2(out)
	case !j.Exited(0) || out.Refused():
		j.FailByOutput(out)
		j.applyFailure()
	case out.Form == common.Plain && j.Event.Plain == agent.PlainContext:
		j.Context = out.Text
	}
	if out.Form == common.Accepted {
		j.ApplyInput(out.Answer)
		j.applyResult(out.Answer)
		j.ApplyHalt(out.Answer)
	}
	j.refuseHeld(out)
	if j.Effect == verdict.Block && j.Event.Gate == verdict.GatePrompt {
		j.Context = ""
	}
	j.FailByOutput(out)
	j.deliver(out)
}

// applyResult acts on a new result of the tool. One of its two fields is only for the tools of MCP servers.
func (j *judge) applyResult(answer common.Value) {
	for _, field := range []string{"updatedToolOutput", "updatedMCPToolOutput"} {
		if result := j.Specific(answer, field); result.Given() && (field == "updatedToolOutput" || strings.HasPrefix(j.Payload.Tool(), "mcp__")) {
			j.ReplaceResult(field, result)
			return
		}
	}
}

// decidePath judges a hook whose job is to print a path.
func (j *judge) decidePath() {
	text := j.Trim(string(j.Call.Stdout.Data))
	switch {
	case j.Exited(2):
		j.Settle(verdict.Block, j.Stderr(), verdict.Exited2.Cause())
	case !j.Exited(0):
		j.FailByStatus()
		j.applyFailure()
	case text == "" || strings.HasSuffix(text, "}"):
		j.Report(verdict.Problem{Kind: verdict.NoPath, Harmful: true, Message: j.Event.Name + " needs a path on stdout, and reads no JSON", Fix: "print the new folder's path"})
		j.Fail(verdict.OutputRejected, printedNoPath.Cause())
		j.Effect = verdict.Block
	}
}

// applyFailure acts on a hook that neither succeeded nor objected.
func (j *judge) applyFailure() {
	if j.Event.FailureBlocks && !j.Exited(0) {
		j.Effect, j.Reason = verdict.Block, j.Stderr()
	}
	if j.Closed() && j.Event.Gate != verdict.GateStop {
		j.Context = ""
	}
	j.FailClosed()
	if j.Effect != verdict.Block && j.Failure == verdict.Crashed && j.Event.Gate == verdict.GateTool && lacksGitBash(j.Call) {
		j.Settle(verdict.Block, j.Stderr(), ranUnderPowerShell.Cause())
		j.InputUpdated, j.Basis.MeasuredOn = false, ""
	}
}

func (j *judge) applyExit2(out common.Stdout) {
	switch {
	case j.Effect == verdict.Block:
	case !j.Event.Exit2Blocks:
		if j.Effect == verdict.Proceed {
			j.IgnoreExit2()
		}
	case out.Form == common.Misnamed && !slices.Contains(misnamedBlocks, j.Event.Name),
		out.Refused() && agent.Older(j.Call.Context.HostVersion, firmExit2Since):
		j.FailByOutput(out)
		j.FailClosed()
	case out.Form == common.Blank && j.Event.SparesMissingScript && missesScript(j.Stderr()):
		j.Fail(verdict.NotStarted, missedScript.With(j.Event.Name))
	default:
		j.Settle(verdict.Block, j.Stderr(), verdict.Exited2.Cause())
	}
}

func missesScript(stderr string) bool {
	stderr = strings.ToLower(stderr)
	return strings.Contains(stderr, "no such file") || strings.Contains(stderr, "can't open")
}

// refuseHeld voids an answer that more output could have changed, unless it only restricts.
func (j *judge) refuseHeld(out common.Stdout) {
	if !j.Call.Stdout.Held || j.early || j.Effect == verdict.Block && j.Context == "" {
		return
	}
	grants := out.Form == common.Accepted && (j.Effect == verdict.Allow || j.InputUpdated || j.ResultUpdated || j.Context != "" && j.Event.Plain != agent.PlainContext)
	if unsound := strings.HasPrefix(out.Text, "{") && out.Form != common.Accepted; !grants && !unsound {
		return
	}
	const message = "an answer that allows, rewrites or adds anything is refused while a background child holds stdout"
	j.Report(verdict.Problem{Kind: verdict.HeldOpen, Harmful: true, Message: message, Fix: common.DetachChild})
	j.Fail(verdict.OutputRejected, leftChild.Cause())
	objected := j.Exited(2) && j.Event.Exit2Blocks || j.Effect == verdict.Block && out.Answer.Objects()
	j.Effect, j.InputUpdated, j.ResultUpdated, j.Context = verdict.Proceed, false, false, ""
	if objected || slices.Contains(heldBlocks, j.Event.Name) {
		j.Effect = verdict.Block
	}
}

// lacksGitBash reports whether a command that may have been written for bash ran
// under PowerShell. Claude Code does not let such a guard fail open.
func lacksGitBash(c *capture.Call) bool {
	return c.Context.OS == "windows" && c.Hook != nil && c.Hook.Shell != shell.PowerShell &&
		c.Command.Text != "" && len(c.Command.Args) > 0 && shell.IsPowerShell(c.Command.Args[0])
}
