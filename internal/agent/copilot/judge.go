package copilot

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const (
	answeredItself verdict.Act = "answered it in the model's place"
	gavePrompt     verdict.Act = "gave a new prompt"
)

type judge struct{ *common.Judge }

// newJudge reads leniently, but for half of a surrogate pair, which voids the answer.
func newJudge(call *capture.Call) common.Judge {
	dialect := common.Lenient
	dialect.LoneSurrogates = false
	return common.NewJudge(Agent, &dialect, call)
}

// contextLimit is how many characters of context it passes on after a tool.
const contextLimit = 10 << 10

func (client) Judge(call *capture.Call) verdict.Verdict {
	return common.Leniently(newJudge(call), func(j *common.Judge) {
		judge{j}.decide()
		j.NoteHeld()
	})
}

// decide judges a call that ran to its end. Stdout counts on exit 0 and 2.
func (j judge) decide() {
	if !j.Exited(0) && !j.Exited(2) {
		if j.FailByStatus(); j.Event.FailureBlocks {
			j.Effect = verdict.Block
		}
		j.NoteUnheard(common.Said{Plain: j.Trim(string(j.Call.Stdout.Data)), Stderr: j.Stderr()})
		return
	}
	out := j.ReadText(j.withoutProgress(string(j.Call.Stdout.Data)), j.Call.Stdout.Whole())
	if _, err := j.Parse(out.Text); j.Event.Gate == verdict.GatePermission && j.Exited(0) && out.Form == common.Plain && err != nil && j.Call.Stdout.Whole() {
		j.Conforms(out)
		p, _ := j.Harm()
		j.Fail(verdict.OutputRejected, verdict.AnswerRejected.With(p.Message))
		j.Effect = verdict.Block
		return
	}
	j.apply(out.Answer)
	if j.Exited(2) && j.Specific(out.Answer, "permissionDecision").Given() {
		j.Reason = "" // its own words replace the hook's
	}
	switch {
	case !j.Exited(2) || j.Effect == verdict.Block:
	case !j.Event.Exit2Blocks:
		j.IgnoreExit2()
	case j.Event.Gate == verdict.GateFeedback:
		j.Settle(verdict.Block, j.Stderr(), verdict.Exited2.Cause())
	default:
		j.Settle(verdict.Block, j.Reason, verdict.Exited2.Cause())
		j.InputUpdated = false
	}
	j.Review(out)
	j.TellModel(j.Context)
	if afterTool := j.Event.Gate == verdict.GateFeedback && j.Event.DecisionBlocks; afterTool && utf8.RuneCountInString(j.Context) > contextLimit {
		j.ToModel, j.Limit = string([]rune(j.Context)[:contextLimit]), contextLimit
	} else {
		j.Silences = afterTool && j.Effect == verdict.Block
	}
	if j.Objects() {
		if j.TellUser(j.Reason); j.Event.Gate != verdict.GatePrompt && !j.TurnEnds {
			j.TellModel(j.Reason)
		}
	}
	j.NoteUnheard(j.Said(out))
}

// withoutProgress drops the lines with which a hook says how far it has got.
func (j judge) withoutProgress(stdout string) string {
	if !strings.Contains(stdout, `"progress"`) {
		return stdout
	}
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(stdout)), func(line string) bool {
		value, err := j.Parse(j.Trim(line))
		return err == nil && value.Get("type").Str == "progress" && value.Get("message").Str != ""
	}), "")
}

func (j judge) apply(answer common.Value) {
	// Where hookSpecificOutput is read, it outranks the flat fields.
	text := func(name string) string {
		if nested := j.Specific(answer, name); nested.Given() && nested.Type != gjson.String {
			return ""
		}
		return cmp.Or(j.Specific(answer, name).Str, j.Field(answer, name).Str)
	}
	j.Context, j.Reason = text("additionalContext"), cmp.Or(text("permissionDecisionReason"), text("message"))
	switch word := cmp.Or(text("permissionDecision"), text("behavior")); {
	case word == "deny":
		j.Settle(verdict.Block, j.Reason, verdict.Answered.With(`"deny"`))
		j.TurnEnds = j.Field(answer, "interrupt").IsTrue()
		return
	case word == "allow", word == "ask" && j.Event.Gate == verdict.GateTool:
		j.Settle(verdict.Effect(word), j.Reason, verdict.Answered.With(common.Quote(word)))
	case j.Field(answer, "handled").IsTrue() && text("responseContent") != "":
		j.Settle(verdict.Block, text("responseContent"), answeredItself.Cause())
	case text("decision") != "block":
		if prompt := cmp.Or(text("modifiedPrompt"), text("modifiedTransformedPrompt")); prompt != "" {
			j.TellModel(prompt)
			j.Causes = append(j.Causes, gavePrompt.Cause())
		}
		j.TellModel(text("modifiedResponse"))
	case j.Field(answer, "reason").Type != gjson.String || j.Event.Gate == verdict.GateStop && text("reason") == "":
		j.Report(verdict.Problem{Kind: verdict.MissingReason, Field: "reason", Harmful: true, Message: "a block needs a reason", Fix: "say why in reason"})
	default:
		j.Settle(verdict.Block, text("reason"), verdict.Answered.With(`"block"`))
		j.Context = ""
	}
	j.ResultUpdated = j.Effect != verdict.Block && (j.Field(answer, "modifiedResult").Get("textResultForLlm").Given() || text("modifiedResponse") != "")
	if path, input := j.newInput(answer); input.Exists() {
		j.ReplaceInput(path, input)
	}
}

// newInput returns the tool's input that an answer gives, and where it stands.
func (j judge) newInput(answer common.Value) (path string, input common.Value) {
	path, input = common.Specific+".updatedInput", j.Specific(answer, "updatedInput")
	if !input.Given() {
		path, input = "modifiedArgs", j.Field(answer, "modifiedArgs")
	}
	if encoded, err := j.Parse(input.Str); err == nil {
		input = encoded
	}
	return path, input
}
