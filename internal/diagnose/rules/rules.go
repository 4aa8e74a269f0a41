// Package rules names the faults of hooks, from their recorded calls, their settings
// entries and the scripts that they start. It runs nothing: the rules of hookcap why
// are given a trace, and a function that runs the hook again.
//
// A rule is one file, named like its id, one line in [all], and fixtures in testdata/rules,
// from which docs/rules.md is made. It stays quiet about whatever is only known at run time.
package rules

import (
	"slices"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/history"
)

// A rule has one or more checks.
type rule struct {
	id string // a promise to scripts
	// cause is set when the rule explains a failure. Only the first that applies to a call is reported.
	cause bool
	vague bool // its causes name only a kind of fault

	call   func(*run) *report    // judges a recorded call
	trace  func(*run) *report    // judges a call that has been traced
	calls  func(*run) *report    // judges all the calls of a hook, at its latest
	hook   func(*hook) *report   // judges a settings entry, and the scripts that it names
	config func(*config) *report // judges settings files, or entries in relation to each other
}

// all lists every rule, the more specific causes first.
func all() []rule {
	return []rule{
		{id: "broken-swap", config: brokenSwap},
		{id: "settings-syntax", config: settingsSyntax},
		{id: "settings-bom", config: settingsBOM},
		{id: "settings-shape", config: settingsShape},
		{id: "unread-settings", config: unreadSettings},
		{id: "unknown-event", config: unknownEvent},
		{id: "other-folder", config: otherFolder},
		{id: "hooks-disabled", config: hooksDisabled},
		{id: "untrusted-project", hook: untrustedProject},
		{id: "untrusted-hook", hook: untrustedHook},
		{id: "ineffective-field", hook: ineffectiveField},
		{id: "duplicate-hook", config: duplicateHook},
		{id: "matcher-mismatch", hook: matcherMismatch},
		{id: "matcher-omits", hook: matcherOmits},
		{id: OtherAgent, hook: otherAgent},
		{id: "matcher-slow", hook: matcherSlow},
		{id: "matcher-powershell", hook: matcherPowerShell{}.inHook, call: matcherPowerShell{}.inCall},

		{id: "codepage-escape", cause: true, call: codepageEscape},
		{id: "codepage-stdin", cause: true, call: codepageStdin{}.inCall, hook: codepageStdin{}.inHook},
		{id: "codepage-file", cause: true, call: codepageFile},
		{id: "stdin-bom", cause: true, call: stdinBOM},
		{id: "script-crlf", cause: true, call: scriptCRLF{}.inCall, hook: scriptCRLF{}.inHook},
		{id: "script-encoding", cause: true, call: scriptEncoding{}.inCall, hook: scriptEncoding{}.inHook},
		{id: "wrong-shell", cause: true, vague: true, call: wrongShell{}.inCall, hook: wrongShell{}.inHook},
		{id: "backslash-path", cause: true, call: backslashPath{}.inCall, hook: backslashPath{}.inHook},
		{id: "path-spaces", cause: true, call: pathSpaces{}.inCall, hook: pathSpaces{}.inHook},
		{id: "unset-variable", cause: true, call: unsetVariable{}.inCall, hook: unsetVariable{}.inHook},
		{id: "store-stub", cause: true, call: storeStub{}.inCall, hook: storeStub{}.inHook},
		{id: "wsl-bash", cause: true, call: wslBash{}.inCall, hook: wslBash{}.inHook},
		{id: "script-mode", cause: true, call: scriptMode{}.inCall, hook: scriptMode{}.inHook},
		{id: "relative-path", cause: true, call: relativePath{}.inCall, hook: relativePath{}.inHook},
		{id: "script-missing", cause: true, call: scriptMissing{}.inCall, hook: scriptMissing{}.inHook},
		{id: "socket-stream", cause: true, call: socketStream{}.inCall, hook: socketStream{}.inHook},
		{id: "missing-program", cause: true, call: missingProgram{}.inCall, hook: missingProgram{}.inHook},
		{id: "invented-variable", cause: true, call: inventedVariable{}.inCall, hook: inventedVariable{}.inHook},
		{id: "encoded-input", cause: true, call: encodedInput},
		{id: "invented-field", cause: true, call: inventedField{}.inCall, hook: inventedField{}.inHook},
		{id: "codepage-output", cause: true, call: codepageOutput},
		{id: "ended-early", cause: true, vague: true, trace: endedEarly},
		{id: "payload-unseen", cause: true, trace: payloadUnseen},
		{id: "lost-refusal", cause: true, trace: lostRefusal},
		{id: "accidental-block", cause: true, vague: true, call: accidentalBlock},
		{id: "powershell-exit", cause: true, call: powerShellExit{}.inCall, hook: powerShellExit{}.inHook},
		{id: "exit-1-refusal", cause: true, call: exit1Refusal{}.inCall, hook: exit1Refusal{}.inHook},
		{id: "exit-2-ignored", cause: true, call: exit2Ignored},
		{id: "stdin-open", cause: true, call: stdinOpen},
		{id: "timed-out", cause: true, call: timedOut},
		{id: "unfinished-work", cause: true, trace: unfinishedWork},

		{id: "stdout-noise", call: stdoutNoise},
		{id: "output-shape", call: outputShape},
		{id: "other-worktree", cause: true, trace: otherWorktree},
		{id: "lost-state", cause: true, trace: lostState, hook: lostVariable},
		{id: "hidden-error", cause: true, vague: true, trace: hiddenError},
		{id: "hook-crash", cause: true, vague: true, call: hookCrash},
		{id: "known-error", cause: true, call: knownError},
		{id: "lost-status", cause: true, trace: lostStatus},
		{id: "damaged-value", cause: true, trace: damagedValue},
		{id: "absent-key", cause: true, trace: absentKey},
		{id: "never-matches", cause: true, trace: neverMatches},
		{id: "git-omits", cause: true, trace: gitOmits},
		{id: "unheard-text", cause: true, call: unheardText},

		{id: "context-cut", call: contextCut},
		{id: "context-late", call: contextLate},
		{id: "garbled-text", call: garbledText},
		{id: "late-refusal", call: lateRefusal},
		{id: "stale-transcript", call: staleTranscript},
		{id: "rewrite-drops", call: rewriteDrops},
		{id: "mention-blocked", trace: mentionBlocked},
		{id: "approves-all", trace: approvesAll},
		{id: "rewrite-race", call: rewriteRace},
		{id: "shared-file", trace: sharedFile},
		{id: "two-verdicts", call: twoVerdicts},
		{id: "hook-recursion", call: hookRecursion{}.inCall, hook: hookRecursion{}.inHook},
		{id: "slow-hook", calls: slowHook},
		{id: StopLoop, call: stopLoop},
		{id: "stdin-unread", call: stdinUnread},
		{id: "background-child", call: backgroundChild},
		{id: "near-timeout", call: nearTimeout},
		{id: "timeout-units", hook: timeoutUnits},
		{id: "unchecked", call: unchecked{}.inCall, hook: unchecked{}.inHook, config: unchecked{}.inConfig},
		{id: "script-unread", hook: scriptUnread},
	}
}

// Findings returns the faults that a call shows by itself, the gravest first.
func (c Call) Findings() []finding.Finding {
	if !c.examinable() {
		return nil
	}
	return newRun(c).findings()
}

func (c Call) examinable() bool { return c.Result.Status != "" && !history.PayloadOnly(c.Call) }

func (r *run) findings() (found []finding.Finding) {
	for _, rule := range all() {
		check := rule.call
		if r.trace != nil && rule.trace != nil {
			check = rule.trace
		}
		if check == nil || r.explained && rule.cause {
			continue
		}
		for _, f := range r.label(rule, check(r)) {
			r.explained = r.explained || rule.cause && f.Serious()
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, finding.GravestFirst)
	return found
}

// label returns a report's findings, each with its rule, its call and its hook.
func (r *run) label(rule rule, reported *report) (found []finding.Finding) {
	for _, f := range reported.all() {
		f.Rule, f.Vague, f.Call, f.Hook, f.Count = rule.id, rule.vague, r.call.ID, r.call.Command.String(), max(f.Count, 1)
		if f.File == "" {
			f.placed(r.file, r.definition.Line)
		}
		r.labelPage(f)
		found = append(found, f.Finding)
	}
	return found
}

// ChangedScript returns one of the hook's scripts that has been edited since the call, or "".
func (c Call) ChangedScript() string {
	for _, src := range newRun(c).sources() {
		if src.Info != nil && src.Info.ModTime().After(c.Time.Add(c.Result.Duration)) {
			return src.Path
		}
	}
	return ""
}

// Accident reports whether the call's exit 2 is a shell's, an interpreter's or a
// tool's status for an error, and not the hook's own refusal.
func (c Call) Accident() bool {
	return c.Result.Status == capture.Exited && c.Result.ExitCode == 2 && len(c.Stderr.Data) > 0 && newRun(c).accident() != ""
}

// InSettings returns the faults of an agent's settings. The disk is nil for a file whose
// project and machine are not known.
func InSettings(settings agent.Config, disk *script.Disk, seen *Sightings) (found []finding.Finding) {
	c := newConfig(settings, disk, seen)
	for _, rule := range all() {
		if rule.config != nil {
			for _, f := range rule.config(c).all() {
				f.Rule, f.Count = rule.id, 1
				found = append(found, f.Finding)
			}
		}
		if rule.hook == nil {
			continue
		}
		for _, h := range c.hooks {
			for _, f := range rule.hook(h).all() {
				if f.Rule, f.Count, f.Hook = rule.id, 1, h.name(); f.File == "" {
					f.File, f.Line = h.file, h.entry.Line
				}
				found = append(found, f.Finding)
			}
		}
	}
	return found
}
