package probe

import (
	"slices"
	"unicode/utf8"

	"hookcap/internal/diagnose"
	"hookcap/internal/history"
)

// A choice keeps a few of any number of calls: the latest of each variety, with
// those that were blocked apart so that the many others cannot crowd them out.
type choice struct{ blocked, others []chosen }

type chosen struct {
	call    *diagnose.Analysis
	variety variety
}

type variety struct {
	tool, reason    string
	failed, isASCII bool
}

const maxChosen = 4 // of the blocked calls, and of the others

func (c *choice) offer(call *diagnose.Analysis) {
	v, stdin := call.Verdict, call.Stdin.Data
	this := chosen{call, variety{tool: call.Payload.Tool(), failed: v.Failed(), isASCII: utf8.RuneCount(stdin) == len(stdin)}}
	list := &c.others
	if v.Objects() {
		list, this.variety.reason = &c.blocked, v.Reason
	} else if history.PayloadOnly(call.Call) {
		this.variety.reason = call.ID // nothing else tells these apart
		if len(c.blocked) < maxChosen {
			list = &c.blocked // it has no recorded result, so it may be one to block
		}
	}
	*list = slices.DeleteFunc(*list, func(old chosen) bool { return old.variety == this.variety })
	*list = slices.Insert(*list, 0, this)
	*list = (*list)[:min(len(*list), maxChosen)]
}

func (c *choice) calls() []*diagnose.Analysis {
	var all []*diagnose.Analysis
	for _, one := range slices.Concat(c.blocked, c.others) {
		all = append(all, one.call)
	}
	return all
}
