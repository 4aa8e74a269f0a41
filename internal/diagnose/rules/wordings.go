package rules

import (
	"slices"
	"strings"

	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// A wording is what an interpreter, a shell or a common tool says when it fails in one way.
// In its cause and its fix, $1 is a group of the pattern, and $$ a dollar sign.
type wording struct {
	sure       bool
	pattern    lazy.Pattern
	cause, fix string
}

const (
	mistake      = true  // the hook is at fault wherever this is said
	circumstance = false // a healthy hook may meet this, and go on
)

const escapeBackticks = `write that text in single quotes, or put \ before each backtick`

// wordings lists the more specific ones first.
var wordings = [...]wording{
	// uv
	{mistake, "Failed to (?:build|download and build) `|No solution found when resolving|error: Failed to parse: `?pyproject",
		"uv run first syncs the project of the pyproject.toml in the current folder, which follows the agent's cd", "uv run --no-project SCRIPT, or give the script inline metadata and use uv run --script"},

	{mistake, "(?m)(?:^ *|`)<{7} \\S",
		"the script has the conflict markers of an unfinished merge in it", "resolve the conflict, and remove the <<<<<<<, ======= and >>>>>>> lines"},

	// shells
	{mistake, `command substitution: line \d+: (?:syntax error|unexpected EOF)`,
		"a command substitution is not valid, as when text in double quotes or a here-document has backticks in it", escapeBackticks},
	{mistake, `\b(mapfile|readarray): (?:command )?not found`,
		"$1 is a builtin of bash 4, and macOS has bash 3.2", `while IFS= read -r line; do lines+=("$$line"); done <FILE`},
	{mistake, `(?:declare|local|typeset): -([Agnlu]): invalid option`,
		"declare -$1 needs bash 4, and macOS has bash 3.2", "use case or plain arrays in place of an associative one, or start a newer bash by its full path"},
	{mistake, `\{\w+(?:,,?|\^\^?|@[A-Za-z])\}.*: bad substitution`,
		"this expansion needs bash 4, and macOS has bash 3.2", "change letter case with tr '[:upper:]' '[:lower:]'"},
	{mistake, `shopt: (globstar|lastpipe|inherit_errexit): invalid shell option|read: [\d.]+: invalid timeout specification|wait: -n: invalid option`,
		"this needs bash 4 or later, and macOS has bash 3.2", "do without it, or start a newer bash by its full path"},
	{mistake, `(\w+)\[[@*]\]: unbound variable`,
		"before bash 4.4, as on macOS, set -u takes the empty array $1 for unset", `write $${$1[@]+"$${$1[@]}"}`},
	{mistake, `\bFile: unbound variable|line \d+: (?:\S+: )?\s+File: ".*\n\s+ID: `,
		"on Linux (GNU), stat -f prints the file system's status before it fails, and that text got into a number", "try stat -c first, and the stat -f of macOS (BSD) second"},
	{mistake, `(\w+): (?:unbound variable|parameter not set)`,
		"$1 is not set in the hook's environment, and set -u ends the script there", "give it a default, as in $${$1:-}; the call's own values are in the JSON on stdin"},
	{mistake, `(?:integer expression expected|integer expected|Illegal number: |syntax error in expression|syntax error: operand expected|invalid arithmetic operator)`,
		"a number was empty or had more in it, as when grep -c prints 0 and || echo 0 adds another, or jq prints null", "give the value one default, as in $${count:-0}, and use || true after grep -c"},
	{mistake, `value too great for base`,
		"a number with a leading zero, such as 08, is read as octal", "write $$((10#$$number))"},
	{mistake, `(?:\[|test): (?:too many arguments|.*(?:unary|binary) operator expected)`,
		"a variable in a test is not quoted, and was empty or had spaces, so the test failed", `quote it: [ "$$value" = ... ]`},
	{mistake, `: ambiguous redirect|(?m:line \d+: : No such file|cannot create : )`,
		"the variable that names a redirection's file is empty or has spaces", "quote it, and check that this event sets it"},
	{mistake, `local: (?:can only be used in a function|not in a function)|return: can only .return. from a function`,
		"local and return work only inside a function", "drop local, or use exit in place of return"},
	{mistake, `Argument list too long|E2BIG`,
		"the payload was passed as an argument or a variable, and one of those holds at most 128 KiB on Linux, and less on Windows", "pass it on stdin or in a file"},
	{mistake, `/dev/tty.*(?:No such device|not configured|ENXIO)|(?:ENXIO|No such device|not configured).*/dev/tty|not a (?:tty|terminal)\b|EOFError: EOF when reading a line`,
		"a hook has no terminal, and its stdin is the payload, so it cannot prompt or draw", `to have the user asked, answer "permissionDecision":"ask"; to show text, use systemMessage`},
	{mistake, `failed under pipefail|(?:echo|printf|cat): write error: Broken pipe`,
		"grep -q or head closed the pipe early, so its writer died of SIGPIPE, and pipefail turned a match into a failure", `give it the text without a pipe: grep -q PATTERN <<<"$$text"`},
	{mistake, `Exec format error|cannot execute binary file|[Bb]ad CPU type`,
		"the program was built for another system or processor, or the script has no #! line", "install the build for this machine, or add the #! line"},
	{mistake, `version .GLIBC_[\d.]+' not found`,
		"the program needs a newer C library than this system has", "install a static or musl build"},
	{mistake, `xargs: unmatched (?:single|double) quote|xargs: unterminated quote`,
		"xargs reads quotes in its input, and the text had an odd one", "use xargs -0, or trim with the shell's own expansions"},
	{mistake, `(?:eval|-c): (?:line )?\d+: (?:unexpected EOF while looking|[Ss]yntax error: Unterminated quoted)`,
		"text with a quote in it was pasted into shell source", "pass the text as an argument or a variable, never inside the source"},

	// macOS and BSD tools
	{mistake, `grep: (?:invalid|illegal|unrecognized) option -- .?P|grep: -P supports only|support for the -P option`,
		"this grep has no -P, like that of macOS, and its error counts as no match", "write the pattern for grep -E, or use perl"},
	{mistake, `\b(timeout|flock|md5sum|sha256sum|tac|realpath|nproc|setsid|shuf): (?:command )?not found`,
		"$1 is a GNU or Linux tool that macOS or Git Bash lacks", "test for it with command -v and do without it, or install coreutils"},
	{mistake, `\b(stat|date|readlink|sed|xargs|head|base64|mktemp|find|du|cp): (?:illegal|invalid|unrecognized|unknown) (?:option|line count|primary)|(date): illegal time format|(stat): cannot read file system information`,
		"$1$2$3 has other options on macOS (BSD) than on Linux (GNU)", "use a form that both have, or try one and fall back on the other"},
	{mistake, `sed: 1: ".*": (?:invalid command code|undefined label|extra characters|command \w expects|unterminated substitute)|sed: can.t read (?:s[/|].*)?: No such file|sed: -I or -i may not`,
		"sed -i takes a suffix on macOS (BSD), and none on Linux (GNU)", "sed -i.bak, which both accept, and then remove the .bak file"},
	{mistake, `\b(osascript|afplay|pbcopy|terminal-notifier|say|md5): (?:command )?not found`,
		"$1 exists only on macOS", "choose the program by uname, or test for it with command -v"},
	{mistake, `(?i)illegal byte sequence|invalid multibyte`,
		"a tool met text that is not valid in its locale", "run it with LC_ALL=C"},

	// grep, sed and awk
	{mistake, `grep: (?:unrecognized|invalid|illegal) option`,
		"a pattern that starts with - was taken for an option, and the error counts as no match", `put -e or -- before it: grep -e "$$pattern"`},
	{mistake, `grep: (?:Unmatched|Invalid (?:regular|range|preceding|back|character class|content)|Trailing backslash|repetition-operator|empty \(sub\)|parentheses not|brackets|warning: [?*+] at start)`,
		"the pattern is not valid for this grep, which has no lookahead, and the error counts as no match", "correct the regular expression, or use grep -F for plain text"},
	{mistake, `sed: -e expression \S+, char \d+: |sed: 1: .*bad flag in substitute`,
		"the sed script is not valid, as when a variable in it holds the delimiter or a newline", "use another delimiter, or the shell's own $${text//old/new}"},
	{mistake, `awk: .*(?:syntax error|calling undefined function|function \w+ never defined)`,
		"the awk program is not valid for this awk; only gawk has gensub and match with three arguments", "keep to POSIX awk"},

	// JSON
	{mistake, `(\S+) is false, and // replaced it`,
		"jq's // takes false for absent, so $1 can never be switched off", "write $1 != false"},
	{mistake, `control characters from U\+0000 through U\+001F must be escaped|Invalid control character at|Bad control character in string`,
		`the JSON had a raw line break inside a string: each \n in the payload is expanded by the echo of sh, dash and zsh, and by source that it is pasted into`, `pass the payload on stdin, unchanged: printf '%s\n' "$$input", not echo`},
	{mistake, `parse error: Invalid escape|Invalid \\escape|Bad escaped character`,
		"the JSON lost or gained a backslash on its way, as through echo, or read without -r", `read it with input=$$(cat), and pass it on with printf '%s\n' "$$input"`},
	{mistake, `jq: error.*: (Cannot index \w+ with \S+)`,
		"jq: $1, as the value has another shape than the filter expects", "see the real shape with hookcap show --raw stdin, and test it with type, or use .key?"},
	{mistake, `jq: error.*(?:Cannot iterate over null|null \(null\) (?:cannot|has no|and)|cannot be matched, as it is not a string|cannot have their containment|input must be a string|requires string inputs)`,
		"jq was given null, or an object, where the filter needs text or a list", "check the key's name, and give it a default with //"},
	{mistake, `jq: error: (\S+) is not defined`,
		"this jq has no $1: it is misspelt, was not passed with --arg, or needs a newer jq", "correct the filter, or pass values with --arg NAME VALUE"},
	{mistake, `jq: error: syntax error|jq: \d+ compile errors?|jq: error.*(?:Regex failure|not a valid regex)`,
		"the jq filter is not valid, as when text is pasted into it", "correct it, and pass values with --arg NAME VALUE"},
	{mistake, `jq: [Ii]nvalid JSON text passed to --argjson`,
		"--argjson was given an empty value or plain text", "use --arg for text, or give the value a default"},
	{mistake, `(?m)^(?:jq: )?(?:error.*)?parse error: `,
		"jq was given text that is not one JSON value", `give it the payload unchanged: printf '%s\n' "$$input" | jq`},
	{circumstance, `Expecting value: line 1 column 1 \(char 0\)|Unexpected end of JSON input`,
		"the JSON parser got no input: stdin can be read only once, and a here-document or a launcher may have taken its place", "read stdin once and pass the text on; give an inline script with -c, not on stdin"},
	{circumstance, `JSONDecodeError: Extra data|Unexpected non-whitespace character after JSON`,
		"the text holds several JSON values, as a transcript does", "parse it line by line"},

	// Python
	{mistake, `(?s)File "<stdin>", line 1, in <module>\nNameError: name '(?:true|false|null)'|\[stdin\]:1\n\{"`,
		"the interpreter was given no script, so it ran the payload on stdin as source", "name the script in the command"},
	{mistake, `NameError: name '(true|false|null)' is not defined`,
		"$1 is JSON, not Python, as when the payload is pasted into the source", "pass the payload on stdin, and parse it with json.load"},
	{mistake, `unsupported operand type\(s\) for \|: '(?:type|types\.GenericAlias|_GenericAlias|NoneType)' and`,
		"an annotation such as str | None needs Python 3.10, and this one is older, like the 3.9 of macOS", "start the script with: from __future__ import annotations"},
	{mistake, `'type' object is not subscriptable`,
		"an annotation such as list[str] needs Python 3.9", "start the script with: from __future__ import annotations"},
	{mistake, `(?m)^\s*match .*:\n\s*\^+\nSyntaxError`,
		"the match statement needs Python 3.10, and this one is older, like the 3.9 of macOS", "use if and elif, or start a newer Python by its full path"},
	{mistake, `No module named 'tomllib'|cannot import name '(?:UTC|Self|StrEnum|TypeAlias|override)' from|module 'datetime' has no attribute 'UTC'`,
		"this name came with Python 3.10 or later (tomllib and UTC with 3.11), and this Python is older", "use the older form, such as timezone.utc, or start a newer Python by its full path"},
	{mistake, `SyntaxError: f-string(?: expression part cannot include|: (?:unmatched|expecting))`,
		"this f-string needs Python 3.12", "work the value out before the string"},
	{mistake, `No module named '(distutils|imp|cgi|pipes|telnetlib)'`,
		"$1 was removed in Python 3.12 or 3.13", "use its successor"},
	{circumstance, `No module named '(fcntl|termios|pwd|grp|resource)'|has no attribute '(SIGALRM|fork|getuid|setsid)'`,
		"Python on Windows has no $1$2", "import or use it only where sys.platform is not win32"},
	{mistake, `partially initialized module '(\w+)'|consider renaming '.*?(\w+)\.py'`,
		"a file beside the script, $1$2.py, shadows the module of that name", "rename that file"},
	{mistake, `attempted relative import with no known parent`,
		"a script that is started by its path is in no package, so a relative import fails", "import by the plain name, after putting its folder on sys.path"},
	{circumstance, `No module named '?([\w.]+)`,
		"this Python cannot import $1: it is not installed for the hook's interpreter, or sys.path lacks its folder", "start the Python that has it by its full path, such as that of a virtual environment, or correct sys.path"},
	{mistake, `'(dict|list)' object has no attribute '(\w+)'|expected string or bytes-like object`,
		"the code takes a value for text that is an object or a list, as a tool's response often is", "see the real shape with hookcap show --raw stdin, and read the key that holds the text"},
	{mistake, `'str' object has no attribute 'get'|string indices must be integers`,
		"the code takes a value for an object that is text in this call", "test it with isinstance(value, dict) first"},
	{mistake, `'NoneType' object (?:has no attribute|is not)|argument of type 'NoneType'|not 'NoneType'|not NoneType`,
		"a value was None, as from a key or a variable that is absent", "check its name, and give it a default"},
	{mistake, `coroutine '([\w.]+)' was never awaited`,
		"$1 is async and was called without await, so it never ran", "await it, or start it with asyncio.run"},
	{mistake, `global flags not at the start|look-behind requires fixed-width|\b(?:re\.error|PatternError): |Invalid regular expression`,
		"the regular expression is not valid for this interpreter", "correct it; flags such as (?i) must come first"},
	{mistake, `(?s)File "<(?:string|stdin)>", line \d+.*SyntaxError: (?:unterminated|EOL while|invalid syntax|\(unicode error\))`,
		"the inline Python is not valid, as when the payload is pasted into its source and has a quote in it", "pass the text on stdin or in a variable, never inside the source"},
	{mistake, `ValueError: No (?:closing quotation|escaped character)`,
		"shlex cannot split a command with an odd quote, as in a comment or a here-document", "fall back on the unsplit text, or refuse the call"},
	{mistake, `shell=True was given a list`,
		"with shell=True, only the first item of a list is the command, so it ran without its arguments", "drop shell=True"},
	{mistake, `externally-managed-environment`,
		"pip may not install into this system's Python", "use a virtual environment, or uv run --script"},
	{mistake, `pyenv: (?:version .* is not installed|\S+: command not found)|No (?:preset )?version (?:is )?(?:set|installed) for|mise.*not trusted`,
		"a version manager chose the interpreter by the current folder, and that version is not there", "start the interpreter by its full path"},

	// Node
	{mistake, `(require|__dirname|__filename|module|exports) is not defined in ES module scope`,
		`a package.json above the script has "type": "module", so a .js file is an ES module, which has no $1`, "rename the script to .cjs, or use import"},
	{mistake, `Cannot use import statement outside a module|await is only valid in async functions`,
		"Node reads this file as CommonJS", "rename the script to .mjs"},
	{mistake, `ERR_REQUIRE_ESM`,
		"this Node cannot require an ES module", "load it with import(), or use Node 22.12 or later"},
	{mistake, `ERR_UNKNOWN_FILE_EXTENSION|ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING`,
		"this Node cannot run TypeScript", "compile the hook, or start it with tsx or bun"},
	{mistake, `ERR_UNSUPPORTED_ESM_URL_SCHEME`,
		"on Windows, import() takes a URL and not a path with a drive", "wrap the path in pathToFileURL"},
	{mistake, `NODE_MODULE_VERSION|Could not locate the bindings file`,
		"a native module was built for another Node than the one on the hook's PATH", "npm rebuild with that Node, or start the right one by its full path"},
	{mistake, `\b(fetch|structuredClone) is not defined|Unexpected token '?(\?\??|\?\.)|No such built-in module|Cannot find module '(node:\w+)`,
		"the Node on the hook's PATH is too old for the script", "start a newer Node by its full path; a hook does not read nvm's settings"},
	{mistake, `ReferenceError: (Bun|Deno) is not defined|Received protocol '(bun|jsr):'|Cannot find module '(bun):`,
		"the script is written for $1$2$3, and node ran it, which pays no heed to a #! line", "start it with that runtime, not node"},
	{circumstance, `Cannot find (?:module|package) '([^']+)'`,
		"Node cannot find $1 from the script's folder, as when node_modules was never installed there", "install it beside the script, bundle the hook, or correct the path"},
	{mistake, `EAGAIN: resource temporarily unavailable, read`,
		"stdin was read at once while it was non-blocking, as it is after any use of process.stdin", "read it as a stream, or do not touch process.stdin before readFileSync(0)"},
	{mistake, `ENOBUFS|maxBuffer length exceeded`,
		"a child printed more than maxBuffer, which is 1 MiB by default", "raise maxBuffer"},
	{circumstance, `spawnSync \S+ ETIMEDOUT|TimeoutExpired: `,
		"the hook's own time limit ended a child before it had answered", "raise that limit; it is in milliseconds in Node, and in seconds in Python"},
	{mistake, `spawn(?:Sync)? (?:\S+\.(?:cmd|bat) )?EINVAL`,
		"on Windows, Node starts a .cmd file only through a shell", "pass shell: true, or start the script with process.execPath"},
	{mistake, `Cannot read propert(?:y|ies) .*of (?:undefined|null)|Cannot destructure property`,
		"a value was undefined, as from a key that the payload lacks", "see the real keys with hookcap show --raw stdin"},
	{mistake, `\.(\w+) is not a function`,
		"the value has no method $1, so it is of another type than the code expects, as a tool's response often is", "see the real shape with hookcap show --raw stdin"},
	{mistake, `npm (?:ERR!|error) (?:canceled|could not determine executable|code E404|Missing script|enoent)`,
		"npm found no such package, script or package.json from the hook's current folder", "install the package and start it by its path, or give npm --prefix"},

	// git, and the system
	{mistake, `(?:\\[23]\d\d){2}.*(?:did not match any file|No such file)|(?:No such file|ENOENT).*(?:\\+[23]\d\d){2}`,
		"git writes a name that is not ASCII in quotes, with octal escapes, and that text was used as a path", "use git -c core.quotePath=false, or -z"},
	{mistake, `detected dubious ownership`,
		"git refuses a repository that belongs to another user", "git config --global --add safe.directory PATH"},
	{circumstance, `not a git repository`,
		"the hook's current folder, which follows the agent's cd, is not in a git repository", "give git the project's folder with -C, or end quietly there"},
	{mistake, `index\.lock'?: File exists`,
		"another git held the index, as when hooks of one event run in parallel", "run git in one hook, or use git --no-optional-locks"},
	{mistake, `\.git/\S*'?: Not a directory|ENOTDIR.*\.git/|Not a directory: '\S*\.git/`,
		"in a worktree or a submodule, .git is a file", "ask git for the folder: git rev-parse --git-dir"},
	{circumstance, `ambiguous argument '(\S+)': unknown revision`,
		"this repository has no $1, as before its first commit or with another default branch", "test it with git rev-parse --verify first"},
	{mistake, `database is locked|SQLITE_BUSY`,
		"two hooks or sessions used the database at once", "set a busy timeout, and use WAL mode"},
	{circumstance, `Read-only file system|EROFS|No space left on device|ENOSPC`,
		"the hook cannot write there", "keep its files in a folder that can be written"},
	{circumstance, `(?:Permission denied|EACCES)`,
		"the hook may not use that file, as when another user made it in a shared folder such as /tmp", "keep its files in a folder of the user's own, or correct the file's mode"},
	{mistake, `(~/\S*)'?: No such file|No such file or directory: '(~/[^']*)|ENOENT.*'(~/[^']*)`,
		"nothing expanded the ~ in $1$2$3: only a shell does, outside quotes", "use $$HOME, os.path.expanduser or os.homedir"},
	{circumstance, `Directory nonexistent|No such file or directory|ENOENT`,
		"a file or folder is not there; a relative path starts at the agent's current folder", "correct the path, and start it at the project's folder; to write there, first create the folder, as with mkdir -p"},
	{circumstance, `([^\s:]+): (?:command )?not found`,
		"$1 is not on the hook's PATH", "install $1, or give its full path; a hook does not read your shell's profile"},

	// PowerShell
	{mistake, `running scripts is disabled on this system|is not digitally signed`,
		"PowerShell's execution policy refuses the script", "start it with -ExecutionPolicy Bypass -File"},
	{mistake, `parameter name '(AsHashtable|Depth|AdditionalChildPath)'|The token '(?:&&|\|\|)' is not a valid`,
		"this needs PowerShell 7, and Windows PowerShell 5.1 ran it", "start it with pwsh, or keep to what 5.1 has"},
	{mistake, `Cannot overwrite variable (\w+) because it is read-only`,
		"$$$1 is one of PowerShell's own variables", "give yours another name"},
}

// A knownWording is a wording that was found on a line.
type knownWording struct {
	wording
	line string
}

// wordingOf returns the first wording in a text, with its cause and fix filled in.
func wordingOf(text string) (w knownWording, found bool) {
	if text == "" {
		return w, false
	}
	for _, w.wording = range &wordings {
		re := w.pattern.Regexp()
		if at := re.FindStringSubmatchIndex(text); at != nil {
			fill := func(template string) string {
				return phrase.ClipTo(string(re.ExpandString(nil, template, text, at)), 400)
			}
			rest, _, _ := strings.Cut(text[at[1]:], "\n")
			w.cause, w.fix, w.line = fill(w.cause), fill(w.fix), phrase.LastLine(text[:at[1]]+rest)
			return w, true
		}
	}
	return knownWording{}, false
}

// withWording adds to a finding what the wording of an error tells.
func (f *report) withWording(text string) *report {
	w, found := wordingOf(text)
	if !found || f.Entry != "" {
		return f
	}
	f.Cause, f.Fix = f.Cause+"; "+w.cause, w.fix
	if line := said(w.line); !slices.ContainsFunc(f.Evidence, func(e finding.Evidence) bool { return e.Text == line.Text }) && f.Evidence != nil {
		f.add(line)
	}
	return f
}

// withMistake is like withWording, for a finding that says as much as the general wordings do.
func (f *report) withMistake(text string) *report {
	if w, _ := wordingOf(text); w.sure {
		return f.withWording(text)
	}
	return f
}
