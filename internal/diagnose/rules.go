package diagnose

// A rule's check implements one or more of these.
type (
	// A callRule judges a recorded call.
	callRule interface{ checkCall(*run) []Finding }
	// A hookRule judges a settings entry, and the scripts that it names.
	hookRule interface{ checkHook(*hook) []Finding }
	// A configRule judges settings files, or entries in relation to each other.
	configRule interface{ checkConfig(*config) []Finding }
)

// A role says how a rule's findings on a call relate to other rules'.
type role int

const (
	// A cause explains a failure. Only the first that applies to a call is reported.
	cause role = iota
	// An aside holds whatever else is wrong.
	aside
)

type rule struct {
	id    string
	role  role
	check any
}

// rules lists every rule, the more specific causes first. An id is a promise to scripts.
var rules = []rule{
	{"settings-syntax", aside, settingsSyntax{}},
	{"settings-bom", aside, settingsBOM{}},
	{"settings-shape", aside, settingsShape{}},
	{"unknown-event", aside, unknownEvent{}},
	{"hooks-disabled", aside, hooksDisabled{}},
	{"untrusted-project", aside, untrustedProject{}},
	{"untrusted-hook", aside, untrustedHook{}},
	{"ineffective-field", aside, ineffectiveField{}},
	{"duplicate-hook", aside, duplicateHook{}},
	{"matcher-mismatch", aside, matcherMismatch{}},
	{"matcher-slow", aside, matcherSlow{}},
	{"matcher-powershell", aside, matcherPowerShell{}},

	{"codepage-escape", cause, codepageEscape{}},
	{"codepage-stdin", cause, codepageStdin{}},
	{"codepage-file", cause, codepageFile{}},
	{"stdin-bom", cause, stdinBOM{}},
	{"script-crlf", cause, scriptCRLF{}},
	{"script-encoding", cause, scriptEncoding{}},
	{"wrong-shell", cause, wrongShell{}},
	{"backslash-path", cause, backslashPath{}},
	{"path-spaces", cause, pathSpaces{}},
	{"unset-variable", cause, unsetVariable{}},
	{"store-stub", cause, storeStub{}},
	{"wsl-bash", cause, wslBash{}},
	{"script-mode", cause, scriptMode{}},
	{"relative-path", cause, relativePath{}},
	{"script-missing", cause, scriptMissing{}},
	{"socket-stream", cause, socketStream{}},
	{"missing-program", cause, missingProgram{}},
	{"invented-variable", cause, inventedVariable{}},
	{"invented-field", cause, inventedField{}},
	{"codepage-output", cause, codepageOutput{}},
	{"accidental-block", cause, accidentalBlock{}},
	{"powershell-exit", cause, powerShellExit{}},
	{"exit-1-refusal", cause, exit1Refusal{}},
	{"exit-2-ignored", cause, exit2Ignored{}},
	{"stdin-open", cause, stdinOpen{}},
	{"timed-out", cause, timedOut{}},

	{"stdout-noise", aside, stdoutNoise{}},
	{"output-shape", aside, outputShape{}},
	{"hook-crash", cause, hookCrash{}},
	{"stop-loop", aside, stopLoop{}},
	{"stdin-unread", aside, stdinUnread{}},
	{"background-child", aside, backgroundChild{}},
	{"near-timeout", aside, nearTimeout{}},
	{"timeout-units", aside, timeoutUnits{}},
}
