package diagnose

import (
	"slices"
	"strings"
)

// What the rules share for reading stderr: the wordings of shells and interpreters,
// in the languages of the code pages and a few more.

const (
	// shellPrefix is how a shell starts a message: "guard.sh: line 3: " or "/bin/sh: 1: ".
	shellPrefix pattern = `^(.+?): ?(?:(?:-c|eval): )?(?:line |行 |第 |줄 |Zeile |ligne )?\d+ ?(?:行)?: (?:exec: )?`

	notFound pattern = `(?i)no such file|not found|can(?:'t|not| not) (?:open|find)|could not (?:open|find)|does not exist|` +
		`not recognized|failed to spawn|ENOENT|見つかりません|存在しません|ディレクトリはありません|認識され|` +
		`找不到|未找到|不是内部或外部命令|不是內部或外部命令|无法将|無法辨識|没有那个文件|不存在|찾을 수 없|인식되지|아닙니다|nicht gefunden|introuvable|Aucun fichier`

	crashTrace pattern = `(?m)^Traceback \(most|^\s+File ".+", line \d+|^\s+at .+:\d+:\d+\)?$|^goroutine \d+ \[|^thread '.+panicked at|` +
		`^\S+:\d+:in |^\w*(?:Error|Exception): |PHP Fatal error|CategoryInfo|^\s*Line \||Unhandled [eE]xception| at \S+ line \d+\.$`

	refusalWords pattern = `(?i)\b(?:block(?:ed|ing)?|den(?:y|ied)|refus\w+|reject\w*|forbid\w*|prohibit\w*|disallow\w*|dangerous|protected|` +
		`not (?:allowed|permitted))\b|禁止|ブロック|拒否|許可されて|危険|拒绝|拒絕|阻止|차단|금지`
	systemRefusal pattern = `(?i)(?:permission|access(?: is)?) denied|connection refused|operation not permitted|アクセスが拒否`
)

// A complaint is one line of stderr.
type complaint struct {
	line    string
	speaker string // the shell or script that a shell's message names; "" for any other
	text    string // the rest
}

// lines splits the hook's complaints.
func (r *run) lines() []complaint {
	return r.complaintLines.get(func() []complaint {
		var all []complaint
		for line := range strings.Lines(r.complaints()) {
			c := complaint{line: strings.TrimSpace(line)}
			c.text = c.line
			if at := shellPrefix.regexp().FindStringSubmatch(c.line); at != nil {
				c.speaker, c.text = at[1], c.line[len(at[0]):]
			}
			all = append(all, c)
		}
		return all
	})
}

// own reports whether the hook's own shell or script is speaking. A hook that blocks
// on purpose often passes on the errors of the code that it checked.
func (r *run) own(c complaint) bool {
	name := baseName(c.speaker)
	return listed("sh bash dash zsh", programName(name)) || slices.ContainsFunc(r.steps, func(st step) bool {
		return st.script != nil && name != "" && baseName(st.script.value) == name
	})
}

// aboutScript returns the first step whose script a line of some wording names, and that line.
func (r *run) aboutScript(wording pattern) (st step, line string, found bool) {
	if r.complaints() == "" {
		return st, "", false
	}
	for _, c := range r.lines() {
		for _, st := range r.steps {
			if st.script == nil {
				continue
			}
			name := baseName(st.script.value)
			if speaker, _, _ := strings.Cut(c.line, ": "); baseName(speaker) == name && !strings.Contains(speaker, " ") || baseName(c.speaker) == name {
				continue // a script that speaks is there
			}
			if name != "" && namesFile(c.text, name) && wording.in(c.text) {
				return st, c.line, true
			}
		}
	}
	return st, "", false
}

// namesFile reports whether a message is about a file, and does not only mention it on the way.
func namesFile(text, name string) bool {
	before, after, found := strings.Cut(text, name)
	if !found || after != "" && !strings.ContainsAny(after[:1], `'":  `+"`)") && after[0] < 0x80 {
		return false
	}
	return strings.Count(after, ": ") < 2 && !strings.HasPrefix(after, `", line`) || strings.Contains(before, ": ")
}

// missingScript returns the step whose script could not be found.
func (r *run) missingScript() (st step, line string, found bool) {
	st, line, found = r.aboutScript(notFound)
	if found && r.exited(2) && len(r.steps) == 1 && !st.missingIs2() {
		return st, "", false // the status is the script's own
	}
	return st, line, found && (r.endedBadly() || st.optional || len(r.steps) > 1)
}

// refusal returns the line in which a hook says that it objects, or "".
func (r *run) refusal() string {
	if crashTrace.in(r.stderr) {
		return ""
	}
	stdout := r.call.Stdout.Data
	line := refusalWords.line(r.stderr + "\n" + string(stdout[:min(len(stdout), 4096)]))
	if systemRefusal.in(line) {
		return ""
	}
	return line
}
