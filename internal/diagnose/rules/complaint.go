package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// What the rules share for reading stderr: the wordings of shells and interpreters,
// in the languages of the code pages and a few more.

const (
	// shellPrefix is how a shell starts a message: "guard.sh: line 3: " or "/bin/sh: 1: ".
	shellPrefix lazy.Pattern = `^(.+?): ?(?:(?:-c|eval): )?(?:line |行 |第 |줄 |Zeile |ligne )?\d+ ?(?:行)?: (?:exec: )?`

	notFound lazy.Pattern = `(?i)no such file|not found|can(?:'t|not| not) (?:open|find)|could not (?:open|find)|does not exist|` +
		`not recognized|failed to spawn|ENOENT|見つかりません|存在しません|ディレクトリはありません|認識され|` +
		`找不到|未找到|不是内部或外部命令|不是內部或外部命令|无法将|無法辨識|没有那个文件|不存在|찾을 수 없|인식되지|아닙니다|nicht gefunden|introuvable|Aucun fichier`

	// launchFailure is how the interpreters that do not give their own name start a message about their script.
	launchFailure lazy.Pattern = `^(?:Error(?: \[\w+\])?: Cannot find module|Can't open perl script|Could not open input file|` +
		`error: (?:Failed to spawn|(?:Module|Script|File) not found)|'[^']+' (?:is not recognized|は、|不是))`

	// unopenedScript is all that an interpreter prints before it exits 2 for want of a script. Its group is the path.
	unopenedScript lazy.Pattern = `^(?:[^\n]*(?i:python|pypy)[\w.]*: can't open file '([^\n]+)': \[Errno 2\][^\n]*|Can't open perl script "([^\n]+)": [^\n]*|` +
		`(?:\S*/)?(?:da)?sh: 0: (?:cannot|Can't) open ([^\n:]+)(?:: No such file[^\n]*)?|error: Failed to spawn: .([^\n]+).\n\s*Caused by: No such file[^\n]*)\s*$`

	crashTrace lazy.Pattern = `(?m)^Traceback \(most|^\s+File ".+", line \d+|^\s+at .+:\d+:\d+\)?$|^goroutine \d+ \[|^thread '.+panicked at|` +
		`^\S+:\d+:in |^\w*(?:Error|Exception): |PHP Fatal error|CategoryInfo|^\s*Line \||Unhandled [eE]xception| at \S+ line \d+\.$`

	refusalWords lazy.Pattern = `(?i)\b(?:block(?:ed|ing)?|den(?:y|ied)|refus\w+|reject\w*|forbid\w*|prohibit\w*|disallow\w*|dangerous|protected|` +
		`not (?:allowed|permitted))\b|禁止|ブロック|拒否|許可されて|危険|拒绝|拒絕|阻止|차단|금지`
	systemRefusal lazy.Pattern = `(?i)(?:permission|access(?: is)?) denied|connection refused|operation not permitted|アクセスが拒否`
)

// A complaint is one line of stderr.
type complaint struct {
	line    string
	speaker string // the shell or script that a shell's message names; "" for any other
	text    string // the rest
}

func splitComplaints(text string) (all []complaint) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		c := complaint{line: line, text: line}
		if strings.Count(line, ":") >= 2 { // fewer cannot be a shell's prefix, which is slow to rule out
			if at := shellPrefix.Regexp().FindStringSubmatch(line); at != nil {
				c.speaker, c.text = at[1], line[len(at[0]):]
			}
		}
		all = append(all, c)
	}
	return all
}

// own reports whether the hook's own shell or script is speaking. A hook that blocks
// on purpose often passes on the errors of the code that it checked.
func (r *run) own(c complaint) bool {
	if !phrase.Listed("sh bash dash zsh", script.ProgramName(c.speaker)) {
		return r.runsScript(c.speaker)
	}
	// An agent starts its shell by a path. One with a bare name may be a checker, as in bash -n.
	return c.speaker != phrase.BaseName(c.speaker) || c.speaker == r.shell || r.windows() || c.speaker == "zsh" ||
		slices.ContainsFunc(r.Steps, func(st script.Step) bool {
			return st.Program.Value == c.speaker && (st.Inline != "" || st.Script != nil)
		})
}

// runsScript reports whether a path, as a message spells it, is that of a script in the command.
func (r *run) runsScript(path string) bool {
	name := phrase.BaseName(path)
	return name != "" && slices.ContainsFunc(r.Steps, func(st script.Step) bool { return st.Script != nil && phrase.BaseName(st.Script.Value) == name })
}

// aboutScript returns the first step whose script could not be started, for a reason of some wording, and the line that says so.
func (r *run) aboutScript(wording lazy.Pattern) (st script.Step, line string, found bool) {
	for _, c := range r.lines {
		for _, st := range r.Steps {
			if st.Script != nil && namesFile(c.text, phrase.BaseName(st.Script.Value)) && r.fromLauncher(c, st) && wording.In(c.text) {
				return st, c.line, true
			}
		}
	}
	return st, "", false
}

// fromLauncher reports whether a line comes from what starts a step's script. The script
// itself may use the same words, and its own name, in a refusal.
func (r *run) fromLauncher(c complaint, st script.Step) bool {
	speaker, _, _ := strings.Cut(c.line, ": ")
	speaker = cmp.Or(c.speaker, speaker)
	if phrase.BaseName(speaker) == phrase.BaseName(st.Script.Value) {
		return false // a script that speaks is there
	}
	return script.Interprets(speaker) != "" || phrase.Listed("env nohup timeout", phrase.BaseName(speaker)) || r.call.Result.Error != "" || launchFailure.In(c.line) ||
		(r.Form == script.PowerShellForm || st.Language == script.PowerShell) && !r.exited(2) && phrase.ContainsAny(c.line, "'", "“") // in any language, it quotes the name
}

// namesFile reports whether a message is about a file, and does not only mention it on the way.
func namesFile(text, name string) bool {
	const around = `'": ` + "`"
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		before, after := text[:from+at], text[from+at+len(name):]
		from += at + len(name)
		starts := before == "" || before[len(before)-1] >= utf8.RuneSelf || strings.ContainsAny(before[len(before)-1:], around+`/\`)
		ends := after == "" || after[0] >= utf8.RuneSelf || strings.ContainsAny(after[:1], around+")")
		if starts && ends && (strings.Count(after, ": ") < 2 && !strings.HasPrefix(after, `", line`) || strings.Contains(before, ": ")) {
			return true
		}
	}
	return false
}

// missingInnerScript returns the path of a script that an interpreter could not find, wherever
// in the hook that was started, and the line that says so.
func (r *run) missingInnerScript() (path, line string) {
	if !r.exited(2) || !phrase.ContainsAny(r.stderr, " open ", "Failed to spawn") {
		return "", ""
	}
	if path = unopenedScript.Group(r.stderr); path == "" {
		return "", ""
	}
	return strings.ReplaceAll(path, `\\`, `\`), r.lines[0].line // Python doubles backslashes
}

// missingScript returns the step whose script could not be found.
func (r *run) missingScript() (st script.Step, line string, found bool) {
	st, line, found = r.aboutScript(notFound)
	if found && r.exited(2) && len(r.Steps) == 1 && !st.MissingIs2() {
		return st, "", false // the status is the script's own
	}
	return st, line, found && (r.endedBadly() || st.Optional || len(r.Steps) > 1)
}

// refusal returns the line in which a hook says that it objects, or "".
func (r *run) refusal() string {
	if crashTrace.In(r.stderr) {
		return ""
	}
	stdout := r.call.Stdout.Data
	line := refusalWords.Line(r.stderr + "\n" + string(stdout[:min(len(stdout), 4096)]))
	if systemRefusal.In(line) {
		return ""
	}
	return line
}
