package mask

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hookcap/capture"
	"hookcap/internal/jsonstr"
	"hookcap/internal/lazy"
)

// spare keeps text that is not known to be structure. It still masks whatever looks
// like a secret, and the names of the user and the project.
func (r *Redactor) spare(s sheet) {
	s.mark(spared)
	r.catchSecrets(s)
	lowered := lowerASCII(s.src)
	for _, word := range r.private {
		s.markName(lowered, word)
	}
}

func (r *Redactor) catchSecrets(s sheet) {
	text := s.unescaped()
	for _, p := range secretPatterns() {
		for _, found := range p.FindAllSubmatchIndex(text, -1) {
			from, to := found[len(found)-2], found[len(found)-1]
			if quote := text[to-1]; to-from > 2 && text[from] == quote && (quote == '"' || quote == '\'') {
				from, to = from+1, to-1
			}
			secret := s.part(from, to)
			if p.random && !looksRandom(text[from:to]) || onlyVariable.In(string(text[from:to])) {
				continue
			}
			if slices.Contains(secret.marks, spared) {
				secret.mark(prose)
				r.secrets++
			}
			for at := from; at < to; at++ {
				if s.src[at] == '\\' && text[at] == '_' && s.marks[at] == fixed { // a \uXXXX
					s.part(at, min(at+6, len(s.src))).markEscapes(false)
				}
			}
		}
	}
}

// unescaped returns the text as a shell gets it, with each byte in its place. The backslash
// of a JSON escape becomes the byte 1, and a folder that is hidden already becomes a plain word.
func (s sheet) unescaped() []byte {
	text := bytes.Clone(s.src)
	for i := 0; i < len(text); i++ {
		if s.marks[i] == hidden {
			text[i] = '_'
		} else if s.marks[i] == fixed && text[i] == '\\' {
			c, size := jsonstr.Escape(text[i+1:])
			switch text[i] = 1; {
			case size == 1 && c < ' ':
				text[i], text[i+1] = ' ', byte(c)
			case size > 1:
				copy(text[i:], "______")
			}
			i += size
		}
	}
	return text
}

const onlyVariable lazy.Pattern = `^\x01?"?\$\{?(?:[A-Z_][A-Z_0-9]*|\d)\}?\x01?"?$`

// A secretPattern matches a secret, or has a group that does.
type secretPattern struct {
	*regexp.Regexp
	random bool // the form alone is too common to go by
}

const secretName = `(?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|cookie|authorization|(?:api|access|private|auth)[_-]?key)`

const (
	// shellWord is one argument, with all its quoted parts and escaped characters.
	shellWord = `((?:\x01?"(?:\x01?\\\x01?(?s:.)|[^"\\])*"|'[^']*'|\x01?\\\x01?.|[^\s"'\\;&|<>\x01])+)`
	// inCommand is a piece of one command: quoted text, a continued line, or a character that does not end it.
	inCommand = `(?:'[^']*'|"[^"]*"|\\[ \r]*\n|[^\n;&|])`
	// sameCommand is the arguments between a program and one of its options.
	sameCommand = `\b` + inCommand + `*?\s`
)

// passwordPlaces lists what stands before a password in a shell command. Any other program's short
// option may mean anything, so each is tied to the programs that use it for one.
var passwordPlaces = []string{
	`(?i:(?:` + secretName + `\w*|(?:\b|_)(?:pass|pw|pin|auth)|_key)\s*=\s*)`,
	`[A-Z]PASS\s*=\s*`,
	`(?i:\s--?[a-z-]*(?:` + secretName + `|\bpass|\bpw)\s+)`,
	`(?i:\b(?:identified\s+by|password|\w*secret\w*_key|ConvertTo-SecureString(?:\s+-String)?)\s+)`,
	`\b(?:curl|wget|smbclient|rpcclient|svn)` + sameCommand + `(?:-[a-zA-Z]*[uU][\s=]*|--(?:proxy-)?user[\s=]+)`,
	`\bhttps?\s(?:` + inCommand + `*?\s)?(?:-a|--auth)[\s=]+`,
	`\b(?:mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar)` + sameCommand + `-p`,
	`\b(?:sshpass|mongo\w*|login|keytool|sqlcmd|isql|ipmitool)` + sameCommand + `-[pP]\s*`,
	`\b(?:(?:un)?zip|bcp)` + sameCommand + `-P\s*`,
	`\bredis-cli` + sameCommand + `-a\s*`,
	`\b(?:ldap\w+|security)` + sameCommand + `-w\s*`,
	`\bssh-keygen` + sameCommand + `-[NP]\s*`,
	`\bopenssl` + sameCommand + `(?:-k\s+|pass:)`,
	`\b(?:sudo\s+-\w*S|chpasswd|passwd|--password-stdin)[^\n;&|]*<<<\s*`,
	`\s-(?:store|key|new|src\w+|dest\w+)pass\s+`,
}

var secretPatterns = sync.OnceValue(func() []secretPattern {
	var inCommands []secretPattern
	for _, before := range passwordPlaces {
		inCommands = append(inCommands, secretPattern{Regexp: regexp.MustCompile(before + shellWord)})
	}
	return append(inCommands, []secretPattern{
		{Regexp: regexp.MustCompile(`\b(?:echo|printf)\s+(` + inCommand + `+?)\s*\|\s*(?:sudo\s+-\w*S|(?:sudo\s+)?(?:chpasswd|passwd)|[^\n;&|]*--(?:password-stdin|with-token))`)},
		{Regexp: regexp.MustCompile(`\bhtpasswd\s+-\w*b` + inCommand + `*?\s` + shellWord + `\s*(?:$|[\n;&|>])`)},
		{Regexp: regexp.MustCompile(`(?i)` + secretName + `\w*[\x01\\"'\s]*:[\x01\\\s]*("[^"]+"|'[^']+')`)},
		{Regexp: regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$)`)},
		{Regexp: regexp.MustCompile(`\b(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|npm|pypi|hf|shp[a-z]{2}|dop_v1|SG)[-_.]|AKIA|ASIA|AIza|ya29\.|eyJ)[\w.+/=-]{12,}`)},
		{Regexp: regexp.MustCompile(`(?i)authorization[\x01\\"'\s]*:[\x01\\"'\s]*\w+ +([^\x01\s"']+)`)},
		{Regexp: regexp.MustCompile(`(?i)\b(?:bearer|basic)\s+([\w.+/=~-]{8,})`)},
		{Regexp: regexp.MustCompile(`(?i)` + secretName + `\w*[\x01\\"'\s]*[:=]+[\x01\\\s"']*([^\x01\\\s"'$][^\s"']*)`)},
		{Regexp: regexp.MustCompile(`(?i)--[a-z-]*` + secretName + `[\x01\s"']+([^\x01\s"'$-][^\s"']*)`)},
		{Regexp: regexp.MustCompile(`://([^\s/@:]*:\S+)@`)},
		{Regexp: regexp.MustCompile(`[\w.+-]+@[A-Za-z][\w-]*\.[A-Za-z][\w.-]+`)},
		{Regexp: regexp.MustCompile(`\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b`)},
		{Regexp: regexp.MustCompile(`[A-Za-z0-9+/_-]{32,}`), random: true},
		{Regexp: regexp.MustCompile(`[A-Za-z0-9]{20,}`), random: true},
	}...)
})

// looksRandom tells a key from a long name or path by how often it changes between
// digits, small letters and capitals.
func looksRandom(text []byte) bool {
	changes := 0
	for i := 1; i < len(text); i++ {
		if isWordByte(text[i-1]) && isWordByte(text[i]) && text[i-1]>>5 != text[i]>>5 && text[i-1] != '_' && text[i] != '_' {
			changes++
		}
	}
	return changes*4 >= len(text) && bytes.ContainsAny(text, "0123456789") || changes*2 >= len(text)
}

const secretNames lazy.Pattern = `(?i)` + secretName + `$`

// isSecretName reports whether a JSON member's name says that its value is a secret.
func isSecretName(member string) bool { return secretNames.Regexp().MatchString(member) }

// learnNames notes who and what a call's paths name.
func (r *Redactor) learnNames(c *capture.Call, morePaths ...string) {
	add := func(word string) {
		const shortest = 3 // anything less is in every text
		if len(word) >= shortest && !slices.Contains(r.private, word) {
			r.private = append(r.private, word)
		}
	}
	private, project := r.private, r.project
	r.private, r.project = nil, nil
	for i, path := range append([]string{c.Context.Project, c.Context.Dir, c.Context.Env["PATH"]}, morePaths...) {
		folders := strings.FieldsFunc(path, func(c rune) bool { return strings.ContainsRune(`/\:;`, c) })
		for j := 1; j < len(folders); j++ {
			if holdsHomes(folders[j-1]) {
				add(folders[j])
			}
		}
		if i == 0 && len(folders) > 0 {
			r.project = folders[max(0, len(folders)-2):]
			add(folders[len(folders)-1])
		}
	}
	if !slices.Equal(private, r.private) || !slices.Equal(project, r.project) {
		clear(r.memo)
	}
}

func holdsHomes(folder string) bool { return folder == "home" || strings.EqualFold(folder, "Users") }

// isPrivateFolder reports whether a folder is named after the user or the project,
// which must be masked even when that name is "node" or "hooks".
func (r *Redactor) isPrivateFolder(parent, folder string) bool {
	return holdsHomes(parent) || len(r.project) == 2 && parent == r.project[0] && folder == r.project[1]
}
