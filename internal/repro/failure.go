// Package repro keeps a bug alive while its capture is made smaller or masked.
//
// It says what "fails the same way" means: for a hook that is run, in [Observe],
// and for a capture that is only read, in [Read].
package repro

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/history"
	"hookcap/internal/trial"
	"hookcap/internal/verdict"
)

// A Failure is how a hook goes on one payload. Other payloads can be held against it.
type Failure struct {
	job  trial.Job
	page codepage.Page
	// run is under page, if there is one. utf8 is set only if the page makes a difference.
	run  trial.Run
	want outcome
	utf8 *outcome
	// wordingVaries is set for a hook that says something else each time.
	wordingVaries bool

	// Runs counts the times that the hook has been run.
	Runs int
}

// An outcome is what two runs share when they go the same way.
type outcome struct {
	trial.Signature
	faults  string // what is wrong with the hook's answer
	wording string // of its complaint or reason
	summary string // for people; not compared
}

// Observe runs a job to learn how it fails. With a page, or a recorded one, it also
// learns whether the hook does otherwise under UTF-8.
func Observe(ctx context.Context, job trial.Job, page codepage.Page) (*Failure, error) {
	f := &Failure{job: job, page: page}
	if page == (codepage.Page{}) {
		f.page, _ = codepage.ByNumber(job.Call.Context.CodePage)
	}
	payload := job.Call.Stdin.Data
	var err error
	if f.run, f.want, err = f.try(ctx, payload, false); err != nil {
		return nil, err
	}
	if f.run.Result.Status == capture.NotStarted && (job.Call.Result.Status != capture.NotStarted || history.PayloadOnly(job.Call)) {
		return nil, fmt.Errorf("the hook cannot be started: %s; name one that can: -- PROGRAM [ARG...]", f.run.Result.Error)
	}
	_, again, err := f.try(ctx, payload, false)
	if err != nil {
		return nil, err
	}
	if f.wordingVaries = again.wording != f.want.wording; !f.same(again, f.want) {
		return nil, errors.New("the hook goes differently each time on the same payload; hookcap replay --repeat 10 shows how")
	}
	if f.page == (codepage.Page{}) {
		return f, nil
	}
	_, utf8, err := f.try(ctx, payload, true)
	switch {
	case err != nil:
		return nil, err
	case !f.same(utf8, f.want):
		f.utf8 = &utf8
	case page != codepage.Page{} && !f.run.Faithful():
		return nil, fmt.Errorf("the hook could not be run under %s: %s", page, f.run.Emulation.Obstacle.Error())
	}
	return f, nil
}

// String says what is being kept.
func (f *Failure) String() string {
	switch {
	case f.utf8 != nil && f.want.Failed:
		return fmt.Sprintf("%s under %s, and not under UTF-8", f.want.summary, f.page)
	case f.utf8 != nil:
		return fmt.Sprintf("%s under %s, but %s under UTF-8", f.want.summary, f.page, f.utf8.summary)
	case f.page != codepage.Page{}:
		return fmt.Sprintf("%s, under %s as under UTF-8", f.want.summary, f.page)
	}
	return f.want.summary
}

// Uneventful reports whether the hook neither failed nor had any effect.
func (f *Failure) Uneventful() bool {
	return f.utf8 == nil && f.want.faults == "" && f.want.wording == "" &&
		f.want.Signature == trial.Signature{Status: capture.Exited, Effect: verdict.Proceed}
}

// miss reports whether the page changes what the hook does without making it fail.
func (f *Failure) miss() bool { return f.utf8 != nil && !f.want.Failed }

// AsRecorded reports whether the hook went here as the capture says, if it says.
func (f *Failure) AsRecorded() bool {
	recorded := trial.SignatureOf(f.job.Call).Coarse()
	return history.PayloadOnly(f.job.Call) || recorded == f.want.Coarse() || f.utf8 != nil && recorded == f.utf8.Coarse()
}

// Recurs reports whether the hook fails the same way on another payload.
func (f *Failure) Recurs(ctx context.Context, payload []byte) (bool, error) {
	run, err := f.recur(ctx, payload)
	return run != nil, err
}

// recur returns the run on payload if it fails the same way, and else nil.
func (f *Failure) recur(ctx context.Context, payload []byte) (*trial.Run, error) {
	// Most payloads lose what makes the hook act, so the run in which it acts comes first.
	if f.miss() {
		if _, got, err := f.try(ctx, payload, true); err != nil || !f.same(got, *f.utf8) {
			return nil, err
		}
	}
	run, got, err := f.try(ctx, payload, false)
	if err != nil || !f.same(got, f.want) {
		return nil, err
	}
	if f.utf8 != nil && !f.miss() {
		// For a crash it is enough that the page is still to blame.
		if _, got, err := f.try(ctx, payload, true); err != nil || got.Failed != f.utf8.Failed || f.same(got, f.want) {
			return nil, err
		}
	}
	return &run, nil
}

func (f *Failure) same(a, b outcome) bool {
	return a.Signature == b.Signature && a.faults == b.faults && (f.wordingVaries || a.wording == b.wording)
}

func (f *Failure) try(ctx context.Context, payload []byte, underUTF8 bool) (run trial.Run, o outcome, err error) {
	job, call := f.job, *f.job.Call
	call.Stdin.Size += int64(len(payload) - len(call.Stdin.Data))
	call.Stdin.Data, call.Context.CodePage, job.Call = payload, f.page.Number, &call
	if f.Runs++; underUTF8 {
		run, err = job.RunUTF8(ctx)
	} else {
		run, err = job.Run(ctx)
	}
	if err != nil {
		return run, o, err
	}
	v := verdict.Of(run.Call)
	o = outcome{Signature: trial.SignatureOf(run.Call), faults: faults(v), summary: fmt.Sprintf("%s (%s)", history.Ending(run.Call), v.Outcome)}
	message := v.Reason
	switch {
	case o.Error != "":
		message, o.summary = o.Detail, fmt.Sprintf("%s with %s", history.Ending(run.Call), o.Error)
	case v.Failed && !o.Stopped:
		message = string(run.Stderr.Data)
	}
	// A missing key is the one piece of a payload that says which failure this is.
	if o.Error != "KeyError" {
		o.Signature = o.Coarse()
	}
	o.wording = ownWords(message, f.job.Call.Stdin.Data, payload)
	return run, o, nil
}

func faults(v verdict.Verdict) string {
	kinds := []string{string(v.Failure)}
	for _, p := range v.Problems {
		if p.Harmful || p.Kind == verdict.InvalidUTF8 {
			kinds = append(kinds, string(p.Kind))
		}
	}
	slices.Sort(kinds)
	return strings.TrimSpace(strings.Join(slices.Compact(kinds), " "))
}

// ownWords returns the words of a hook's message that it cannot have quoted from the
// payloads. They tell one rule of a guard, or one error of a type, from another.
func ownWords(message string, payloads ...[]byte) string {
	const limit, shortest = 32, 4 // shorter words also come of escapes, hex digits and mojibake
	notLetter := func(c rune) bool { return c|0x20 < 'a' || c|0x20 > 'z' }
	seen := map[string]bool{}
	var own []string
	for word := range strings.FieldsFuncSeq(message, notLetter) {
		if len(seen) == 0 { // most of a long message is a quotation, which this finds at once
			for known := range bytes.FieldsFuncSeq(payloads[0], notLetter) {
				seen[string(known)] = true
			}
		}
		quoted := func(payload []byte) bool { return bytes.Contains(payload, []byte(word)) }
		if len(own) < limit && len(word) >= shortest && !seen[word] && !slices.ContainsFunc(payloads, quoted) {
			own = append(own, word)
		}
		seen[word] = true
	}
	return strings.Join(own, " ")
}
