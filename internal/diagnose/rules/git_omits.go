package rules

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/world"
)

const (
	gitDiff   lazy.Pattern = `\bgit\b.*\bdiff\b`
	ofIndex   lazy.Pattern = `--cached|--staged`
	seesAll   lazy.Pattern = `ls-files|\bgit\b.*\b(?:status|add)\b`
	stagesToo lazy.Pattern = `(?s)\bgit add\b.*\bgit commit\b|\bgit commit +(?:-\w*a|--all)`
)

// gitOmits finds a hook that found nothing in a git diff which cannot show what the agent changes.
func gitOmits(r *run) *report {
	diffs := slices.DeleteFunc(slices.Clone(r.trace.Events), func(e trace.Event) bool { return e.Kind != trace.Step || !gitDiff.In(e.Code) })
	if len(diffs) == 0 || !r.passedOver() || r.mentions(seesAll) {
		return nil
	}
	command := r.payload.Get(r.payload.Fields.Command)
	onlyStaged := !slices.ContainsFunc(diffs, func(e trace.Event) bool { return !ofIndex.In(e.Code) })
	if r.guards() && !stagesToo.In(command) || !r.guards() && onlyStaged {
		return nil
	}
	if onlyStaged {
		return r.missed("the hook reads what is staged before the command has run, and the command stages its files itself",
			"use git status --porcelain -uall, or refuse a command that both stages and commits", quote("command", command)).asWarning().at(diffs[0])
	}
	if !r.idle {
		return nil
	}
	if path := untrackedWork(r); path != "" && couldList(diffs[0].Code, path) {
		return r.missed("git diff leaves out a file that git does not track yet, as one that the agent has just made",
			"add the output of: git ls-files --others --exclude-standard", quote("new file", path)).asWarning().at(diffs[0])
	}
	return nil
}

// couldList reports whether a git diff would list a file once that is tracked.
func couldList(code, path string) bool {
	const (
		noNewFiles lazy.Pattern = `--diff-filter=(?:[B-Z]+|\w*a\w*)\b`
		pathspec   lazy.Pattern = `["' ]--["' ,](.*)`
	)
	paths := pathspec.Group(code)
	return !noNewFiles.In(code) && (paths == "" || strings.Contains(paths, "*"+filepath.Ext(path)))
}

// untrackedWork returns a file that the agent has worked on, of a kind that the hook names, and that git's index lacks.
func untrackedWork(r *run) string {
	top := world.Checkout(r.dir)
	index, err := files.Read(filepath.Join(top, ".git", "index"))
	// A later version of the index, or a split one, does not spell out each path.
	if err != nil || len(index) < 12 || index[7] > 3 || bytes.Contains(index, []byte("link\x00")) {
		return ""
	}
	ignored, _ := files.Read(filepath.Join(top, ".gitignore"))
	mayBeIgnored := func(part string) bool { return bytes.Contains(ignored, []byte(part)) }
	transcript, _ := files.Read(r.payload.Get(r.payload.Fields.Transcript))
	said := slices.Concat(r.payload.Raw, transcript)
	for _, key := range r.payload.Fields.Files {
		named := lazy.Pattern(`"` + lastKey(key) + `":\s*("(?:\\.|[^"\\])*")`)
		for _, found := range named.Regexp().FindAllSubmatch(said, 1000) {
			path := gjson.ParseBytes(found[1]).Str
			name, inRepository := files.Below(top, path)
			name, extension := filepath.ToSlash(name), filepath.Ext(name)
			if !inRepository || extension == "" || !files.IsFile(path) || slices.ContainsFunc(append(strings.Split(name, "/"), "*"+extension+"\n"), mayBeIgnored) {
				continue
			}
			// The kind stands by itself, unlike in the name of the hook's own script.
			if !bytes.Contains(index, []byte(name+"\x00")) && r.mentions(lazy.Pattern(`(?:\W\.|[|(])`+literally(extension[1:])+`\b`)) {
				return name
			}
		}
	}
	return ""
}
