package probe

import (
	"slices"
	"unicode/utf8"

	"hookcap/capture"
	"hookcap/internal/history"
)

// A choice keeps a few of any number of calls: the latest of each variety, with
// those that were blocked apart so that the many others cannot crowd them out.
type choice struct{ blocked, others []chosen }

type chosen struct {
	call    *capture.Call
	variety variety
}

type variety struct {
	tool, reason    string
	failed, isASCII bool
}

const maxChosen = 4 // of the blocked calls, and of the others

func (c *choice) offer(call *capture.Call) {
	v, stdin := history.Verdict(call), call.Stdin.Data
	this := chosen{call, variety{tool: history.About(call).Tool, failed: v.Failed, isASCII: utf8.RuneCount(stdin) == len(stdin)}}
	list := &c.others
	if objection(v) {
		list, this.variety.reason = &c.blocked, v.Reason
	} else if history.PayloadOnly(call) {
		this.variety.reason = call.ID // nothing else tells these apart
		if len(c.blocked) < maxChosen {
			list = &c.blocked // for all that is known
		}
	}
	*list = slices.DeleteFunc(*list, func(old chosen) bool { return old.variety == this.variety })
	*list = slices.Insert(*list, 0, this)
	*list = (*list)[:min(len(*list), maxChosen)]
}

func (c *choice) calls() []*capture.Call {
	var all []*capture.Call
	for _, one := range slices.Concat(c.blocked, c.others) {
		all = append(all, one.call)
	}
	return all
}
