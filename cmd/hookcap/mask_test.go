//go:build linux

package main_test

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// A mask replaces a part of the output that changes from run to run, or from machine to machine.
type mask struct {
	pattern *regexp.Regexp
	text    string // as for [regexp.Regexp.ReplaceAllString]
}

func newMask(pattern, text string) mask { return mask{regexp.MustCompile("(?m)" + pattern), text} }

func literal(old, text string) mask {
	return newMask(regexp.QuoteMeta(old), strings.ReplaceAll(text, "$", "$$"))
}

// usualMasks apply to every script.
var usualMasks = []mask{
	// These names hold a hash of a path, or a random number.
	newMask(`\b(projects/\w+|shim|chain|run|run-settings)-[0-9a-f]{8,16}\b`, "$1-HASH"),
	newMask(`\b(hookcap-[a-z]+)-\d+`, "$1-N"),
	// Where this message is cut depends on the length of the scratch path.
	newMask(`(can't open file '.*?/hookcap-probe-N/)[^"\n]*`, "$1..."),
	// Python's releases differ in which lines of a traceback they underline.
	newMask(`^ *\+ +[~^]+\n`, ""),
	// This limit grows with the time that the hook took before.
	newMask(`(open: still running after) [\d.]+s`, "$1 Ns"),
}

// liveMasks are for calls that are recorded while the script runs. They also take
// out the padding of table columns whose width depends on what they mask.
var liveMasks = []mask{
	newMask(`\d{4}-\d\d-\d\dT[\d:.]+Z`, "TIME"),
	newMask(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`, "DATE TIME"),
	newMask(`(\d\d-\d\d )?\d\d:\d\d:\d\d  +`, "hh:mm:ss  "),
	newMask(`\bTIME  +EVENT`, "TIME      EVENT"),
	newMask(`  (\d+ms|\d+\.\ds)  +`, "  Nms   "),
	newMask(`\bTOOK  +`, "TOOK  "),
	newMask(`after (\d+ms|\d+\.\ds)`, "after Nms"),
	newMask(`("duration_ms"):[\d.]+`, "$1:N"),
}

var callID = regexp.MustCompile(`\b[0-9a-f]{8}([0-9a-f]{8})?\b-?`)

func (s *session) live(*testscript.TestScript, []string) {
	s.masks, s.ids = append(s.masks, liveMasks...), map[string]int{}
}

func (s *session) mask(ts *testscript.TestScript, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: mask REGEXP TEXT")
	}
	s.masks = append(s.masks, newMask(args[0], args[1]))
}

// stable applies the masks. Ids are numbered as they appear, so that a golden still shows which call is which.
func (s *session) stable(output string) string {
	for _, m := range s.masks {
		output = m.pattern.ReplaceAllString(output, m.text)
	}
	if s.ids == nil {
		return output
	}
	return callID.ReplaceAllStringFunc(output, func(id string) string {
		if strings.HasSuffix(id, "-") {
			return id // the start of a UUID
		}
		if s.ids[id[:8]] == 0 {
			s.ids[id[:8]] = len(s.ids) + 1
		}
		return fmt.Sprintf("call%04d", s.ids[id[:8]]) + strings.Repeat("x", len(id)-8)
	})
}
