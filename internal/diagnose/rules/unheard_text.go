package rules

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

const (
	advice lazy.Pattern = `(?i)\b(?:warning|reminder|remember|please|should|must|do not|don't|never|consider|make sure|instead|blocked|denied|not allowed|` +
		`forbidden|dangerous|violation|before (?:you|commit\w*|push\w*))\b|⚠|🚫|❌|(?m:^\S+:\d+:\d+:? |^\S+\(\d+,\d+\): error)`
	logLine     lazy.Pattern = `(?i)^\W*(?:debug|info|log|trace)\b|\[(?:debug|info|trace)\]|^\W*\d{2,4}[-:]\d\d|skipp|not (?:installed|found|available)|\w+Warning:|^npm warn|\b(?:no|0) (?:\w+ )?(?:violation|warning|dangerous)`
	sentence    lazy.Pattern = `^\W*\pL\S*(?: \S+){3,}[.!]$`
	failureWord lazy.Pattern = `(?i)error|invalid`
	// forModel is text that tells the model what to do.
	forModel lazy.Pattern = `(?i)\byou (?:must|need to|are required)\b|<system-reminder>|^\W*(?:important|instructions?|critical)\b|\b(?:use|call|invoke) the \S+ (?:tool|skill|agent)`
)

// unheardText finds words that a hook meant for someone, and put where they are not read.
func unheardText(r *run) *report {
	v := r.verdict
	switch {
	case v.Failed() || r.event.Specific == nil && !r.event.Exit2Blocks:
	case v.Effect == verdict.Block && v.Reason == "" && v.ToModel == "" && !v.TurnEnds:
		return blockWithoutReason(r)
	case v.Objects():
	case v.ToModel == "" && forModel.In(v.ToUser) && r.event.Specific != nil:
		return warning("the model never read the hook's instruction", "systemMessage is shown only to the user", waysToBeHeard(r), quote("systemMessage", v.ToUser))
	case v.ToModel+v.ToUser == "" && (v.Effect == verdict.Proceed || !v.InputUpdated):
		for _, text := range v.Unheard {
			reports := r.trace != nil && r.event.Gate == verdict.GateFeedback && failureWord.In(text.Text) && r.later(0, failedChecker) && !r.trace.Worked()
			meant := !logLine.In(text.Text) && (advice.In(text.Text) || reports || r.past.silent > 0 && sentence.In(text.Text)) && (text.Place != "reason" || v.Effect == verdict.Proceed)
			if meant && !gjson.Valid(text.Text) {
				return warning("neither the model nor the user saw what the hook said", whyUnheard(r, text.Place), waysToBeHeard(r), quote(text.Place, text.Text))
			}
		}
	}
	return nil
}

// blockWithoutReason is for a block that leaves the model guessing.
func blockWithoutReason(r *run) *report {
	f := note("the model was not told why it was blocked, and may try again", "the hook gave no reason", "print the reason on stderr before exit 2")
	if r.event.Refusal != "" {
		f.Fix = "exit 0 and print " + r.event.Refusal
	} else if !r.exited(2) {
		f.Fix = `give the reason in the answer: "permissionDecisionReason" beside "permissionDecision", or "reason" beside "decision"`
	}
	if unheard := r.verdict.Unheard; len(unheard) > 0 && !gjson.Valid(unheard[0].Text) || r.verdict.ToUser != "" {
		misplaced := append(unheard, verdict.Unheard{Place: "systemMessage", Text: r.verdict.ToUser})[0]
		f.Severity, f.Cause = finding.Warning, "the reason went to "+misplaced.Place+", which the model does not get with this kind of block"
		f.add(quote(misplaced.Place, misplaced.Text))
	} else if r.trace != nil && r.event.Gate != verdict.GatePrompt {
		f.asWarning()
	}
	return f
}

func whyUnheard(r *run, place string) string {
	switch {
	case r.verdict.State == verdict.Async:
		return "of an async hook, " + r.facts.Title + " passes on only a JSON answer, not plain " + place
	case place == "stderr":
		return "after exit 0, stderr is not shown to anyone"
	case place == "stdout":
		return "on " + r.event.Name + ", plain stdout is not shown to anyone"
	}
	return place + " is not read in this answer"
}

func waysToBeHeard(r *run) string {
	var ways []string
	if slices.ContainsFunc(r.event.Specific, func(m agent.Member) bool { return m.Name == "additionalContext" }) && !r.event.ContextBlocks {
		ways = append(ways, `for the model, print {"hookSpecificOutput":{"hookEventName":"`+r.event.Name+`","additionalContext":"..."}}`)
	}
	if r.event.Exit2Blocks {
		ways = append(ways, "to object, write it to stderr and exit 2")
	}
	return strings.Join(append(ways, `for the user, print {"systemMessage":"..."}`), "\n")
}
