package verdict

import "strings"

// A Cause is one thing that a hook did.
type Cause struct {
	Act    Act
	Detail string // fills the %s of the act, such as a signal's name
	// InBackground is set when the agent was not waiting for the hook.
	InBackground bool
}

// An Act is a kind of cause. Its value reads well after "the hook". An agent's
// package may define acts of its own.
type Act string

// The acts that agents have in common.
const (
	Answered       Act = "answered %s"
	Exited2        Act = "exited 2"
	Exited2InVain  Act = "exited 2, which does not block on %s"
	AnswerRejected Act = "gave an answer that was rejected (%s)"
	AnswerLost     Act = "gave an answer that was lost (%s)"
	FailsClosed    Act = "has %s"

	exited2ByAccident Act = "exited 2 because a program in it failed, not to refuse"
)

// With returns the cause that is the act with a detail.
func (a Act) With(detail string) Cause { return Cause{Act: a, Detail: detail} }

// Cause returns the cause that is the act alone.
func (a Act) Cause() Cause { return Cause{Act: a} }

// String returns the cause as a clause to follow "the hook".
func (c Cause) String() string {
	clause := strings.Replace(string(c.Act), "%s", c.Detail, 1)
	if c.InBackground {
		clause += " in the background"
	}
	return clause
}
