package shell

import "strings"

// RoomForGo is a POSIX test that the limit on memory lets a Go program start. Below 2 GB the
// runtime can end with status 2, which an agent takes for a refusal, before any code of ours has run.
const RoomForGo = `case $(ulimit -v) in unlimited | [2-9]?????? | ????????*) ;; *) false ;; esac`

// ExecNative returns the code with which Git Bash becomes `hookcap wrap`, and leaves alone what
// looks like a path in its arguments and variables. The command must have "$@" among its flags,
// which then put the two variables that ask for this back for the hook.
func ExecNative(command string) string {
	const args, env = "MSYS2_ARG_CONV_EXCL", "MSYS2_ENV_CONV_EXCL"
	restore := func(name string) string { return ` "--setenv=` + name + "${" + name + "+=$" + name + `}"` }
	return `set -- "$@"` + restore(args) + restore(env) + " && export " + args + `="*" ` + env + `="*" && exec ` + command
}

// StartsWithScript reports whether the first word of a command line ends in .sh, quoted or not.
func StartsWithScript(text string) bool {
	words := Words(text)
	return len(words) > 0 && strings.HasSuffix(words[0], ".sh")
}

// KeepBackslashes returns the argument that Git Bash reads as text when a Windows program starts
// it. Inside the quotes that such an argument gets, it takes two backslashes for one.
func KeepBackslashes(text string) string {
	if !strings.ContainsAny(text, " \t\"") {
		return text
	}
	var kept strings.Builder
	for text != "" {
		rest := strings.TrimLeft(text, `\`)
		run := text[:len(text)-len(rest)]
		if rest == "" {
			return kept.String() + run
		} else if rest[0] != '"' { // the quoting doubles those before a quote by itself
			run += run
		}
		kept.WriteString(run + rest[:1])
		text = rest[1:]
	}
	return kept.String()
}
