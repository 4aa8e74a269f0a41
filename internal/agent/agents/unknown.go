package agents

import (
	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

// unknown stands for an agent that this release has no package for. Its calls can be
// listed, shown, exported and run again, but another agent's rules are never put on them.
type unknown struct{ facts *agent.Facts }

func newUnknown(name string) unknown {
	return unknown{&agent.Facts{Name: name, Title: phrase.Cut(name, 40), Fields: &common.Fields, Samples: &agent.Samples{}}}
}

func (u unknown) Facts() *agent.Facts    { return u.facts }
func (unknown) Sent([]byte) agent.Answer { return agent.No }

// Payload tries the names that most agents use, so that a list can show the event and the tool.
func (u unknown) Payload(stdin []byte) agent.Payload {
	return agent.Payload{Raw: stdin, Fields: u.facts.Fields}
}

func (unknown) Interpret(*settings.File) {}

func (unknown) Load(project home.Project, _ ...string) *settings.Config {
	return &settings.Config{Project: project}
}

func (u unknown) Matcher(event, text string) agent.Matcher {
	return u.facts.NewMatcher(event, text, "|", agent.RE2)
}

func (unknown) Argv(name, text string, _ ...string) []string { return common.PlainArgv(name, text) }

func (u unknown) Judge(call *capture.Call) verdict.Verdict {
	const ranUnder verdict.Act = "was run by an agent that this hookcap does not know (%s)"
	return verdict.Verdict{
		Effect: verdict.Unknown, State: verdict.NotJudged, Causes: []verdict.Cause{ranUnder.With(u.facts.Title)},
		Occasion: verdict.Occasion{Event: agent.EventOf(u, call)}, Basis: verdict.Basis{Host: u.facts.Title, NoRules: true},
	}
}
