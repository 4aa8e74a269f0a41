package gemini

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/lazy"
	"hookcap/internal/shell"
)

// Argv takes the text as the shell gets it. [settings.Hook.Filled] has an entry's command in that form.
func (client) Argv(name, text string, _ ...string) []string {
	if name == shell.PowerShell || runtime.GOOS == "windows" {
		const keepStatus = "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
		return []string{shell.FindPowerShell(), "-NoProfile", "-NonInteractive", "-Command", text + keepStatus}
	}
	return []string{"bash", "-c", text}
}

const variable lazy.Pattern = `\$(?:(\w+)|\{([^}]+?)(:-[^}]*)?\})`

// fill rewrites a command as Gemini CLI does, whatever quotes it has: first with its own
// variables as it loads the entry, and then with the quoted folder as it starts the hook.
func fill(command, project string) string {
	if !strings.Contains(command, "$") {
		return command
	}
	command = variable.Regexp().ReplaceAllStringFunc(command, func(written string) string {
		parts := variable.Regexp().FindStringSubmatch(written)
		name := parts[1] + parts[2]
		value, set := os.LookupEnv(name)
		// This process may be a hook's, and have variables that Gemini CLI itself lacks.
		set = set && !slices.Contains(facts.Variables, name) && name != sessionVar
		switch {
		case set && (value != "" || parts[3] == ""):
			return value
		case parts[3] != "":
			return parts[3][len(":-"):]
		}
		return written
	})
	for _, name := range append([]string{projectDirVar}, facts.ProjectAliases...) {
		command = strings.ReplaceAll(command, "$"+name, quote(project))
	}
	return command
}

// quote makes one word of a path, in the way that Gemini CLI does.
func quote(path string) string {
	switch {
	case runtime.GOOS == "windows":
		return "'" + strings.ReplaceAll(path, "'", "''") + "'"
	case strings.Contains(path, "'"):
		return `"` + escaped(path, "\"\\$`!") + `"`
	case strings.ContainsAny(path, "\" \t\n"):
		return "'" + escaped(path, `\`) + "'"
	}
	return escaped(path, "#!$&()*,:;<=>?@[\\]^`{|}")
}

func escaped(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(special, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
