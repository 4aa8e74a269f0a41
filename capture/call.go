// Package capture defines a recorded hook call, and writes and reads the log
// format that holds calls.
//
// A capture holds observations only. Streams come back bit for bit, whether or
// not they are valid UTF-8. One format serves live logs and exports; it is
// described in docs/format.md.
package capture

import (
	"strings"
	"time"
)

// A Call is one run of one hook.
type Call struct {
	ID      string
	Time    time.Time // when the hook was started
	Host    string    // the agent that ran it: "claude" or "codex"
	Command Command
	Context Context
	Hook    *Definition // nil when the settings entry is not known
	World   *World      // nil when it was not recorded

	Stdin, Stdout, Stderr Stream

	Result Result

	// Redacted reports that an export masked text in this call.
	Redacted bool
	// StartLost reports that the log lacks the call's first line, and with it
	// Host, Command and Context.
	StartLost bool
	// EndLost reports that the file lacks the call's last line, though it once had it.
	// The Result then says nothing.
	EndLost bool
	// Altered reports that a stream's text was changed after it had been written, as
	// when the file is saved in another encoding.
	Altered bool

	// Part is the call's place in the export that it was read from. It is zero for
	// any other call, and [Writer.WriteCall] leaves it out.
	Part Part
}

// A Part is a call's place in an export. It lets a reader tell that whole calls are missing.
type Part struct {
	Number int  // counted from 1
	More   bool // another call follows
}

// A World is what a hook depended on besides its stdin and its [Context]. It holds
// enough to tell that something has changed since, and no content.
type World struct {
	Home   string // the user's home folder
	Commit string // that the project had checked out; "" if that is not known

	Scripts     []File // those that the command names
	Interpreter File   // the program that runs them; its Path is "" if there is none

	// TranscriptSize is the length of the conversation's transcript, or -1 if that is not known.
	TranscriptSize int64
	// NoTranscript reports that the payload named a transcript that did not exist yet.
	NoTranscript bool
	// EnvSums has a checksum of four hex digits for each of [Context.EnvNames]. They are
	// made with a key that is not in the capture, so they cannot confirm a guess.
	EnvSums string
}

// A File is a file as it was at one time.
type File struct {
	Path string
	// Sum changes when the file does. It is "" if that is not known. An export holds only its start.
	Sum string
}

// A Command is what a hook runs.
type Command struct {
	Text string   // the user's command line; "" in exec form, where no shell is involved
	Args []string // the program that was started and its arguments; with Text, a shell's
}

// String returns the command as the user wrote it. In exec form, arguments that
// a POSIX shell would alter are quoted.
func (c Command) String() string {
	if c.Text != "" {
		return c.Text
	}
	words := make([]string, len(c.Args))
	for i, arg := range c.Args {
		words[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\r\n'\"\\$`&|;<>()*?[]{}#~!") {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Context is the setting that a hook ran in.
type Context struct {
	Dir     string // working folder
	Project string // the project's folder
	OS      string // as runtime.GOOS
	PID     int    // of the recording process

	CodePage        int // Windows' ANSI code page; 0 elsewhere
	ConsoleCodePage int // Windows' console output code page; 0 elsewhere

	HostVersion    string
	HookcapVersion string

	Env      map[string]string // values of the variables on the allow-list
	EnvNames []string          // names of all the others
}

// A Definition is the settings entry that a call came from.
type Definition struct {
	File      string
	Line      int
	Scope     string // such as "user", "project", "local" or "plugin"
	Event     string
	Matcher   string
	Timeout   time.Duration // 0 means the host's default
	Shell     string        // the entry's own "shell" field
	OnFailure string
	Async     bool
	// UnknownFields names, with spaces between them, the entry's fields that the recording hookcap did not know.
	UnknownFields string
}

// StreamLimit is the number of bytes kept of each stream. More is only counted.
const StreamLimit = 32 << 20

// HeldAfter is how long Claude Code waits for more output from a hook that has exited.
const HeldAfter = 500 * time.Millisecond

// A Stream is what passed over stdin, stdout or stderr.
type Stream struct {
	Data []byte
	// Size is the number of bytes that passed. It exceeds len(Data) when the
	// stream was cut at the recording limit or the log has lost part of it.
	Size int64
	Kind StreamKind
	// Held reports that a background child kept the stream open after the hook had
	// exited. An output counts only if it then fell silent for [HeldAfter] without
	// ending, or was still open when recording stopped.
	Held bool
}

// Whole reports whether Data holds every byte that passed.
func (s Stream) Whole() bool { return s.missing() == 0 }

func (s Stream) missing() int64 { return max(0, s.Size-int64(len(s.Data))) }

// StreamName names one of a call's streams.
type StreamName string

// The streams.
const (
	Stdin  StreamName = "stdin"
	Stdout StreamName = "stdout"
	Stderr StreamName = "stderr"
)

var streamNames = [...]StreamName{Stdin, Stdout, Stderr}

// Stream returns the stream called name, or nil.
func (c *Call) Stream(name StreamName) *Stream {
	switch name {
	case Stdin:
		return &c.Stdin
	case Stdout:
		return &c.Stdout
	case Stderr:
		return &c.Stderr
	}
	return nil
}

// StreamKind is the kind of file that a stream was. Hooks can tell them apart:
// opening /dev/stderr fails on a socket.
type StreamKind string

// The kinds of stream.
const (
	Pipe   StreamKind = "pipe"
	Socket StreamKind = "socket"
)

// A Result says how a call ended.
type Result struct {
	Status   Status
	ExitCode int    // when Exited; Windows' codes are unsigned 32-bit values
	Signal   string // when Signaled: a name such as "SIGTERM"
	Error    string // when NotStarted: why
	Duration time.Duration

	// Interrupted names the first signal sent to the call from outside, as a host
	// does at a timeout. A hook that handles the signal can still have Exited.
	Interrupted string

	// StdinClosed reports whether the host ended stdin, and StdinClosedAfter how
	// long after the start.
	StdinClosed      bool
	StdinClosedAfter time.Duration
	// StdinUnread counts the bytes of stdin that the hook had not taken when it ended.
	StdinUnread int64
}

// Status is the way that a call ended.
type Status string

// The ways that a call ends.
const (
	Exited     Status = "exited"
	Signaled   Status = "signaled"
	Unfinished Status = "unfinished" // still running, or killed with its recorder
	NotStarted Status = "not-started"
)
