package wrapped

import "strings"

// Observer starts the command of a hook that hookcap adds only to see an event's payload. It is harmless in any
// shell, and to any agent: the empty object is for one that takes no output for a wrong answer.
const Observer = `echo '{}' # hookcap observes`

// IsObserver reports whether a command is such a hook's.
func IsObserver(command string) bool { return strings.HasPrefix(command, Observer) }
