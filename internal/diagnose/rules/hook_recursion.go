package rules

import (
	"fmt"
	"regexp"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// hookRecursion finds a hook that starts the agent, whose new session runs the hook again.
type hookRecursion struct{}

// guardsItself is source that sets a variable for its child, or takes a lock, or leaves the project.
const guardsItself lazy.Pattern = `\b[A-Z_]{3,}=\S+ +(?:\w+ +)*\S*(?:%s)\b|export [A-Z_]+=|\benv\b["']?\s*[=:,]|environ\[\S+\] *=|process\.env\.\w+ *=[^=]|\bcwd\b *[=:]|\bcd /tmp|(?i:lock)`

func (n hookRecursion) inHook(h *hook) *report {
	src, offset := startsAgent(h.facts, h.program())
	inEverySession := !h.event.AboutTool() && h.event.Gate != verdict.GateStep && (h.event.Subject == "" || h.event.Tests == agent.FixedValue) && (h.event.AtStart || h.matcher().SelectsAll())
	if src == nil || !inEverySession || h.mentions(lazy.Pattern(fmt.Sprintf(string(guardsItself), h.facts.Name))) {
		return nil
	}
	return n.failure(&h.subject, "the hook can start itself again and again").asWarning().in(src, offset)
}

func (n hookRecursion) inCall(r *run) *report {
	// A hook that guards itself still runs once more, and ends at once.
	if len(r.past.open) < 3 {
		return nil
	}
	src, offset := startsAgent(r.facts, r.program())
	if src == nil {
		return nil
	}
	f := n.failure(&r.subject, fmt.Sprintf("the hook started itself, %d sessions deep", len(r.past.open)))
	return f.in(src, offset)
}

func (hookRecursion) failure(s *subject, consequence string) *report {
	return failure(consequence, "it runs "+s.facts.Name+", and that nested session fires the same "+s.event.Name+" hook",
		fmt.Sprintf(`set a variable for the child, and end at once when it is set: [ -n "$IN_HOOK" ] && exit 0; IN_HOOK=1 %s ...`, s.facts.Name))
}

// startsAgent returns where the hook starts its own agent with the project's hooks, or nil.
func startsAgent(facts *agent.Facts, p script.Program) (*script.Source, int) {
	start := lazy.Pattern(fmt.Sprintf(`(?m)(?:^\s*|[;|&(\[]\s*["'`+"`"+`]?|\b(?:nohup|exec|then|timeout \w+|\w+=\S+) )(?:[^\s=]*/)?%s["',\[\s]+(?:(?:"[^"\n]*"|'[^'\n]*'|[^\n;&|])*["'\s])?(?:%s)\b`, regexp.QuoteMeta(facts.Name), strings.Join(facts.Nested, "|")))
	for _, src := range p.Sources {
		if len(facts.Nested) > 0 && src.Has(start) && !phrase.ContainsAny(src.Text, facts.Bare...) {
			at := start.Index(src.Text)
			return src, at + strings.Index(src.Text[at:], facts.Name)
		}
	}
	return nil, 0
}

// StartsAgent reports whether a hook's program starts a session of its agent.
func StartsAgent(facts *agent.Facts, p script.Program) bool {
	src, _ := startsAgent(facts, p)
	return src != nil
}
