package history

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
	"hookcap/internal/settings/wrapped"
)

const (
	maxPayloadFile = 256 << 20
	maxBacktrack   = 256
)

// FromPayload returns a call that holds a payload and no run of any hook, as its
// host would send it on this machine.
func FromPayload(id string, payload []byte) *capture.Call {
	return FromAgent(agents.Sender(payload), id, payload)
}

// FromAgent is like [FromPayload], where the host is known.
func FromAgent(a agent.Agent, id string, payload []byte) *capture.Call {
	h, kind := a.Facts(), capture.Pipe
	if h.Sockets && runtime.GOOS != "windows" {
		kind = capture.Socket
	}
	return &capture.Call{
		ID: id, Host: h.Name,
		Stdin:  capture.Stream{Data: payload, Size: int64(len(payload)), Kind: kind},
		Stdout: capture.Stream{Kind: kind}, Stderr: capture.Stream{Kind: kind},
		Result: capture.Result{Status: capture.NotStarted, StdinClosed: true},
	}
}

// PayloadOnly reports whether c is a payload that no hook has been run on.
func PayloadOnly(c *capture.Call) bool {
	return Observed(c) || c.Result.Status == capture.NotStarted && c.Command.Text == "" && len(c.Command.Args) == 0 && !c.StartLost
}

// Observed reports whether c is such a payload that an agent has really sent, and --observe has recorded.
func Observed(c *capture.Call) bool { return wrapped.IsObserver(c.Command.Text) }

// readPayloads reads one payload, JSON Lines of them, or payloads between "---" lines.
func (s *Source) readPayloads(r io.Reader, size int64, saved time.Time) error {
	tooMuch := fmt.Errorf("holds more than %d MiB of payloads; split it", maxPayloadFile>>20)
	if size > maxPayloadFile {
		return tooMuch
	}
	var pieces [][]byte // they are joined only once it is clear that a pipe does not hold too much
	for total := 0; ; {
		piece, err := io.ReadAll(io.LimitReader(r, 1<<20))
		if pieces, total = append(pieces, piece), total+len(piece); err != nil {
			return fmt.Errorf("cannot be read: %w", err)
		} else if total > maxPayloadFile {
			return tooMuch
		} else if len(piece) == 0 {
			break
		}
	}
	data := bytes.Join(pieces, nil)
	// JSON has no raw line break inside a string, so every CRLF is an editor's.
	data = bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	var strays, malformed []string
	s.payloads = []*capture.Call{}
	for _, section := range sections(data) {
		for _, payload := range splitSection(section) {
			text := bytes.TrimSpace(payload)
			if rest := bytes.TrimLeft(text, ",[]` \t\n"); len(rest) == 0 || string(rest) == "json" {
				strays = append(strays, strconv.Quote(phrase.Cut(string(text), 16)))
				continue
			}
			sum := fnv.New64a()
			_, _ = fmt.Fprintf(sum, "%d %s", len(s.payloads), text)
			call := FromPayload(fmt.Sprintf("%016x", sum.Sum64()), payload)
			call.Time, s.payloads = saved, append(s.payloads, call)
			if !jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
				malformed = append(malformed, strconv.Itoa(len(s.payloads)))
			}
		}
	}
	if strays = slices.Compact(strays); strays != nil {
		s.notes = append(s.notes, fmt.Sprintf("%s: left out what is not JSON between the payloads: %s", s.Path, firstFew(strays)))
	}
	if malformed != nil {
		s.notes = append(s.notes, fmt.Sprintf("%s: payload %s is not JSON, and hooks get it as it is", s.Path, firstFew(malformed)))
	}
	return nil
}

func firstFew(items []string) string {
	if len(items) > damageListed {
		items = append(items[:damageListed], "...")
	}
	return strings.Join(items, ", ")
}

func sections(data []byte) [][]byte {
	var all [][]byte
	start, end := 0, 0
	for line := range bytes.Lines(data) {
		next := end + len(line)
		// A host that sends no final newline leaves the dashes on the payload's line.
		if trimmed := bytes.TrimRight(line, " \t\n"); string(bytes.TrimSpace(line)) == "---" || bytes.HasSuffix(trimmed, []byte("}---")) {
			all, start = append(all, data[start:end+len(trimmed)-len("---")]), next
		}
		end = next
	}
	return append(all, data[start:])
}

// splitSection keeps a payload that is not JSON: that may be the very fault to replay.
func splitSection(section []byte) [][]byte {
	var payloads [][]byte
	for {
		if section = bytes.TrimLeft(section, "\ufeff \t\r\n"); len(section) == 0 {
			return payloads
		}
		dec := jsonstr.Decoder(section)
		err := dec.SkipValue()
		end := int(dec.InputOffset())
		if err != nil || section[0] != '{' {
			// It reaches to the next line that starts another. Going back no further than
			// this keeps a file of unclosed brackets from being parsed once for each line.
			from := 0
			if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				from = max(0, int(bad.ByteOffset)-maxBacktrack)
			}
			if end = bytes.Index(section[from:], []byte("\n{")); end < 0 {
				end = max(1, len(bytes.TrimRight(section, " \t\n")))
			} else {
				end += from
			}
		}
		payload := section[:end:end]
		if section = bytes.TrimLeft(section[end:], " \t"); bytes.HasPrefix(section, []byte{'\n'}) {
			payload = append(payload, '\n')
		}
		payloads = append(payloads, payload)
	}
}
