// Package environ says which environment variables may be recorded. The
// environment holds API keys, so the value of any other is never stored.
package environ

import "slices"

// Encoding lists the variables that decide how a hook turns bytes into text.
// They are the only ones applied from a stranger's capture.
var Encoding = []string{
	"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "LC_COLLATE", "LC_NUMERIC", "LC_TIME",
	"PYTHONUTF8", "PYTHONIOENCODING", "PYTHONLEGACYWINDOWSSTDIO", "PYTHONCOERCECLOCALE",
}

// Setting lists the other recorded variables: where programs are found, and what
// the host tells hooks.
var Setting = []string{
	"PATH", "PATHEXT", "SHELL", "MSYSTEM", "TZ", "VIRTUAL_ENV", "PYTHONPATH",
	"AI_AGENT", "CLAUDECODE", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA",
	"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_REMOTE", "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "CLAUDE_EFFORT",
	"PLUGIN_ROOT", "PLUGIN_DATA",
}

// Recorded reports whether the value of a variable is stored in captures.
func Recorded(name string) bool {
	return slices.Contains(Encoding, name) || slices.Contains(Setting, name)
}
