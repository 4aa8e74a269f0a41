package diagnose

// A rule's check implements one or more of these.
type (
	// A callRule judges a recorded call.
	callRule interface{ checkCall(*run) []Finding }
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
	{"codepage-escape", cause, codepageEscape{}},
	{"codepage-stdin", cause, codepageStdin{}},
	{"codepage-file", cause, codepageFile{}},
	{"codepage-output", cause, codepageOutput{}},
	{"stdout-noise", aside, stdoutNoise{}},
	{"output-shape", aside, outputShape{}},
}
