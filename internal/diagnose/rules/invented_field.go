package rules

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// inventedField finds a hook that reads a key which the payload does not have.
type inventedField struct{}

const missingKey lazy.Pattern = `(?m)^KeyError: '(\w+)'|key not found: "(\w+)"`

func (n inventedField) inCall(r *run) *report {
	if !r.call.Stdin.Whole() {
		return nil
	}
	if key := missingKey.Group(r.stderr); key != "" && !r.exited(2) && !r.payload.Has(key) {
		for _, path := range []string{key, r.payload.Fields.Input + "." + key} {
			if right := r.fieldMeant(path); r.payload.Has(right) {
				return r.fault(n.why(key, right), "read "+right, said(missingKey.Line(r.stderr)))
			}
		}
	}
	for _, src := range r.sources() {
		for _, read := range r.fieldReads(src) {
			if right := r.fieldMeant(read.Path); r.payload.Has(right) && !r.payload.Has(read.Path) && !r.alsoReads(src, right) {
				f := r.fault(n.why(read.Path, right), "read "+right)
				if !r.verdict.Failed() {
					f.asWarning().costs("the hook saw no value")
				}
				return f.in(src, read.Offset)
			}
		}
	}
	return nil
}

func (n inventedField) inHook(h *hook) (found *report) {
	seen, fields := h.config.seen, h.facts.Fields
	for _, src := range h.sources() {
		for _, read := range h.fieldReads(src) {
			var f *report
			switch right := h.fieldMeant(read.Path); {
			case seen.fields[read.Path], right != "" && h.alsoReads(src, right):
				continue
			case strings.Contains(read.Path, ".") && right != fields.Files[0] && !seen.fields[right] && !n.knowsInputs(h):
				continue // an MCP tool may have any key
			case right != "":
				f = warning("the hook sees no value", n.why(read.Path, right), "read "+right)
			case seen.events[h.entry.Event] && !slices.Contains(append(fields.Top(), h.inputPaths()...), read.Path):
				f = note("the hook may see no value", "no captured payload has "+read.Path,
					"hookcap show --event "+h.entry.Event+" --raw stdin  # lists the keys that there are")
			default:
				continue
			}
			found = found.and(f.about(read.Path).in(src, read.Offset))
		}
	}
	return found
}

// knowsInputs reports whether the matcher selects only tools whose fields are known.
func (inventedField) knowsInputs(h *hook) bool {
	names := h.matcher().Names
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		tool, _ := h.facts.Tool(name)
		return tool.Input == nil
	})
}

func (inventedField) why(wrong, right string) string {
	return fmt.Sprintf("the payload has no %s; the value is at %s", wrong, right)
}

// fieldReads returns the source's reads of the payload. Only the tool's input is followed to a second key.
func (s *subject) fieldReads(src *script.Source) (reads []script.Read) {
	for _, read := range src.PayloadReads() {
		if top, _, _ := strings.Cut(read.Path, "."); top != s.facts.Fields.Input {
			read.Path = top
		}
		reads = append(reads, read)
	}
	return reads
}

// alsoReads reports whether source knows the right name too, and so has the wrong one as a fallback.
func (s *subject) alsoReads(src *script.Source, right string) bool {
	top, _, nested := strings.Cut(right, ".")
	if slices.ContainsFunc(s.fieldReads(src), func(read script.Read) bool { return read.Path == right || read.Path == top }) {
		return true
	}
	return nested && strings.Contains(src.Text, right) || phrase.ContainsAny(src.Text, "."+right, `"`+right+`"`, "'"+right+"'")
}

// inputPaths returns the fields that some built-in tool has.
func (s *subject) inputPaths() (paths []string) {
	for _, tool := range s.facts.Tools {
		for _, member := range tool.Input {
			paths = append(paths, s.facts.Fields.Input+"."+member.Name)
		}
	}
	return paths
}

// fieldMeant returns where the value of a key that no payload has really is, or "".
func (s *subject) fieldMeant(path string) string {
	fields := s.facts.Fields
	if key, nested := strings.CutPrefix(path, fields.Input+"."); nested {
		return s.inputMeant(key)
	}
	key, top := phrase.Loose(path), fields.Top()
	if slices.Contains(top, path) {
		return ""
	} else if i := slices.IndexFunc(top, func(field string) bool { return phrase.Loose(field) == key }); i >= 0 {
		return top[i]
	}
	switch {
	case s.event.Gate == verdict.GatePrompt && phrase.Listed("userprompt userinput usermessage input text", key):
		return fields.Prompt
	case phrase.Listed("eventname hookevent hooktype", key):
		return fields.Event
	case !s.event.AboutTool():
		return ""
	case key == "tool":
		return fields.Tool
	case phrase.Listed("input params parameters arguments args toolargs toolparams", key):
		return fields.Input
	case phrase.Listed("tooloutput toolresult output result response", key):
		return fields.Response
	}
	// The keys that guards read most are often looked for at the top.
	for _, inner := range []string{fields.Files[0], fields.Texts[0], fields.Texts[1]} {
		if phrase.Loose(inner) == phrase.Loose(fields.Input)+"."+key {
			return inner
		}
	}
	return ""
}

// inputMeant is fieldMeant for a key in the tool's input.
func (s *subject) inputMeant(key string) string {
	fields := s.facts.Fields
	paths := append(s.inputPaths(), fields.Files[0])
	if slices.Contains(paths, fields.Input+"."+key) {
		return ""
	}
	for _, known := range paths {
		name := strings.TrimPrefix(known, fields.Input+".")
		if phrase.Loose(name) == phrase.Loose(key) && !strings.HasPrefix(name, "-") || len(name) > 5 && phrase.IsSlip(key, name) || known == fields.Command && key == "cmd" {
			return known
		}
	}
	return ""
}
