package mask

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hookcap/capture"
	"hookcap/internal/lazy"
)

// spare keeps text that is not known to be structure, less what the second net
// catches: whatever looks like a secret, and the names of the user and the project.
func (r *Redactor) spare(s sheet) {
	s.mark(spared)
	r.catchSecrets(s)
	for _, word := range r.private {
		for at := range s.occurrences(word) {
			s.part(at, at+len(word)).mark(name)
		}
	}
}

func (r *Redactor) catchSecrets(s sheet) {
	text := bytes.Clone(s.src)
	for i, m := range s.marks {
		if m == fixed {
			text[i] = ' ' // an escape, which ends a word as its character would
		}
	}
	for _, p := range secretPatterns() {
		for _, found := range p.FindAllSubmatchIndex(text, -1) {
			from, to := found[len(found)-2], found[len(found)-1]
			if secret := s.part(from, to); (!p.random || looksRandom(text[from:to])) && slices.Contains(secret.marks, spared) {
				secret.mark(prose)
				r.secrets++
			}
		}
	}
}

// A secretPattern matches a secret, or has a group that does.
type secretPattern struct {
	*regexp.Regexp
	random bool // the form alone is too common to go by
}

const secretName = `(?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|cookie|authorization|(?:api|access|private|auth)[_-]?key)`

var secretPatterns = sync.OnceValue(func() []secretPattern {
	return []secretPattern{
		{Regexp: regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$)`)},
		{Regexp: regexp.MustCompile(`\b(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|npm|pypi|hf|shp[a-z]{2}|dop_v1|SG)[-_.]|AKIA|ASIA|AIza|ya29\.|eyJ)[\w.+/=-]{12,}`)},
		{Regexp: regexp.MustCompile(`(?i)\b(?:bearer|basic)\s+([\w.+/=~-]{8,})`)},
		{Regexp: regexp.MustCompile(`(?i)` + secretName + `\w*["'\s]*[:=]+[\s"']*([^\s"'$][^\s"']*)`)},
		{Regexp: regexp.MustCompile(`(?i)--[a-z-]*` + secretName + `[\s"']+([^\s"'$-][^\s"']*)`)},
		{Regexp: regexp.MustCompile(`://([^\s/@:]*:[^\s/@]+)@`)},
		{Regexp: regexp.MustCompile(`[\w.+-]+@[A-Za-z][\w-]*\.[A-Za-z][\w.-]+`)},
		{Regexp: regexp.MustCompile(`\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b`)},
		{Regexp: regexp.MustCompile(`[A-Za-z0-9+/_-]{32,}`), random: true},
		{Regexp: regexp.MustCompile(`[A-Za-z0-9]{20,}`), random: true},
	}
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
}

func holdsHomes(folder string) bool { return folder == "home" || strings.EqualFold(folder, "Users") }

// isPrivateFolder reports whether a folder is named after the user or the project,
// which must be masked even when that name is "node" or "hooks".
func (r *Redactor) isPrivateFolder(parent, folder string) bool {
	return holdsHomes(parent) || len(r.project) == 2 && parent == r.project[0] && folder == r.project[1]
}
