// Package shrink makes a JSON payload as small as it can be while a test still
// holds for it, by delta debugging over its structure and then its strings.
//
// It knows nothing of hooks: the caller's test says what "fails the same way"
// means. Every payload that the test sees is valid UTF-8 JSON, and none is offered twice.
package shrink

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"
)

// A Problem is a payload to shrink, and what must stay true of it.
type Problem struct {
	Payload []byte
	// Test reports whether a smaller payload still fails the same way. An error
	// ends the search.
	Test func(payload []byte) (bool, error)
	// Likely, if set, guesses Test's answer at no cost. Wrong guesses cost tests,
	// and never the result.
	Likely func(payload []byte) bool
	// Pinned names the top-level members that stay as they are.
	Pinned []string
}

// Check returns why a payload cannot be shrunk, or nil.
func Check(payload []byte) error {
	_, err := parse(payload)
	return err
}

// JSON returns the smallest payload that Test accepted, or else p.Payload. It does
// so with an error too, which is then Test's or ctx's. Without one, no single
// member, element or character of a value can be taken from the result.
func JSON(ctx context.Context, p Problem) ([]byte, error) {
	if err := Check(p.Payload); err != nil {
		return p.Payload, err
	}
	s := &search{ctx: ctx, Problem: p, best: p.Payload, tested: map[[sha256.Size]byte]bool{}}
	if p.Likely != nil {
		// When the guess is all there is to the failure, this one test does the job.
		s.test(s.reduce(p.Likely))
		s.reduce(func(payload []byte) bool { return p.Likely(payload) && s.test(payload) })
	}
	s.reduce(s.test)
	return s.best, s.err
}

type search struct {
	Problem
	ctx    context.Context
	best   []byte
	tested map[[sha256.Size]byte]bool
	err    error
}

func (s *search) stopped() bool {
	if s.err == nil {
		s.err = context.Cause(s.ctx)
	}
	return s.err != nil
}

// test puts a payload to Test, if it is an improvement and new.
func (s *search) test(payload []byte) bool {
	sum := sha256.Sum256(payload)
	if len(payload) >= len(s.best) || s.tested[sum] || s.stopped() {
		return false
	}
	s.tested[sum] = true
	same, err := s.Test(payload)
	if s.err = err; !same || err != nil {
		return false
	}
	s.best = payload
	return true
}

// reduce returns the least that holds accepts, starting from the best so far.
func (s *search) reduce(holds func([]byte) bool) []byte {
	doc, _ := parse(s.best) // JSON has checked the first, and the others are made here
	r := &reducer{search: s, doc: doc, holds: holds, least: s.best}
	r.try() // without the white space between tokens
	for size := 0; size != len(r.least) && !s.stopped(); {
		size = len(r.least)
		r.prune(doc.root)
		r.shorten(doc.root)
	}
	return r.least
}

// A reducer edits a document in place, and undoes each edit that does not hold.
type reducer struct {
	*search
	doc   *document
	holds func([]byte) bool
	least []byte
}

func (r *reducer) try() bool {
	payload := r.doc.bytes()
	if r.stopped() || !r.holds(payload) {
		return false
	}
	r.least = payload
	return true
}

// loose returns the children of n that may change.
func (r *reducer) loose(n *node) []*node {
	return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return r.pinned(n, child) })
}

func (r *reducer) pinned(parent, child *node) bool {
	return parent == r.doc.root && slices.Contains(r.Pinned, strings.Trim(child.name, `"`))
}

// prune takes members and elements away, from the top down.
func (r *reducer) prune(n *node) {
	all := n.children
	leave := func(kept []*node) {
		n.children = nil
		for _, child := range all {
			if len(kept) > 0 && kept[0] == child {
				n.children, kept = append(n.children, child), kept[1:]
			} else if r.pinned(n, child) {
				n.children = append(n.children, child)
			}
		}
	}
	kept := List(r.loose(n), func(kept []*node) bool { leave(kept); return r.try() }, r.stopped)
	leave(kept)
	if n != r.doc.root && r.unwrap(n) {
		r.prune(n)
		return
	}
	for _, child := range kept {
		r.prune(child)
	}
}

// unwrap replaces containers that hold only one another with what is inside them.
func (r *reducer) unwrap(n *node) bool {
	var chain []*node
	for inner := n; len(inner.children) == 1; inner = inner.children[0] {
		chain = append(chain, inner.children[0])
	}
	was := *n
	// A lone member is left in its object, as in "tool_input":{"command":…}.
	for depth := len(chain) - 1; depth > 0 && !r.stopped(); depth /= 2 {
		*n = *chain[depth-1]
		if n.name = was.name; r.try() {
			return true
		}
	}
	*n = was
	return false
}

// longName is the size from which a member's name is taken for data.
const longName = 40

// shorten takes characters out of strings.
func (r *reducer) shorten(n *node) {
	if len(n.name) > longName {
		r.shortenString(&n.name)
	}
	if n.text[0] == '"' {
		r.shortenString(&n.text)
	}
	for _, child := range r.loose(n) {
		r.shorten(child)
	}
}

// A long string loses whole blocks first, and single characters in a later round.
func (r *reducer) shortenString(text *string) {
	const most = 1 << 16
	set := func(kept []string) { *text = `"` + strings.Join(kept, "") + `"` }
	if !r.stopped() {
		set(List(pieces((*text)[1:len(*text)-1], most), func(kept []string) bool { set(kept); return r.try() }, r.stopped))
	}
}
