package world

import (
	"cmp"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
)

// Places are the folders of a call that are elsewhere on another machine. Each is "" if it is not known.
type Places struct{ Project, Plugin, Home string }

// PlacesOf returns the places of a call, which may be from any system.
func PlacesOf(c *capture.Call) Places {
	a, x := agents.Of(c), &c.Context
	p := Places{Project: cmp.Or(x.Env[a.Facts().ProjectDirVar], x.Project, x.Dir)}
	for _, name := range a.Facts().PluginRootVars {
		p.Plugin = cmp.Or(p.Plugin, x.Env[name])
	}
	if c.World != nil {
		p.Home = c.World.Home
	} else {
		payload := a.Payload(c.Stdin.Data)
		p.Home = cmp.Or(homeAbove(p.Project), homeAbove(payload.Get(payload.Fields.Transcript)))
	}
	for _, place := range []*string{&p.Project, &p.Plugin, &p.Home} {
		// The root of a disk is in every path, so it is no place.
		if *place = strings.TrimRight(*place, `/\`); !IsAbs(*place) {
			*place = ""
		}
	}
	return p
}

// All returns the places that are known, the longest first.
func (p Places) All() []string {
	all := slices.DeleteFunc([]string{p.Project, p.Plugin, p.Home}, func(place string) bool { return place == "" })
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

// homeAbove returns the start of a path that is laid out as homes usually are, or "".
func homeAbove(path string) string {
	slashed := strings.ReplaceAll(path, `\`, "/") + "/"
	for _, homes := range []string{"/home/", "/Users/"} {
		if at := strings.Index(slashed, homes); at == 0 || at == len("C:") {
			if size := strings.IndexByte(slashed[at+len(homes):], '/'); size > 0 {
				return path[:at+len(homes)+size]
			}
		}
	}
	return ""
}

// IsAbs reports whether a path is absolute on some system.
func IsAbs(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\\`) || hasDrive(path)
}

func hasDrive(path string) bool {
	return len(path) > 2 && 'a' <= path[0]|0x20 && path[0]|0x20 <= 'z' && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
}

// Spellings returns the ways in which a path is written. On Windows, programs turn its
// slashes and its drive letter, and Git Bash has a form of its own.
func Spellings(path string) []string {
	if !hasDrive(path) {
		return []string{path}
	}
	rest, upper, lower := path[2:], strings.ToUpper(path[:1]), strings.ToLower(path[:1])
	back, forward := strings.ReplaceAll(rest, "/", `\`), strings.ReplaceAll(rest, `\`, "/")
	return []string{upper + ":" + back, lower + ":" + back, upper + ":" + forward, lower + ":" + forward, "/" + lower + forward}
}

// Below returns the names that lead from a place down to a path, and whether it lies in that place.
func Below(place, path string) (names []string, inside bool) {
	for _, spelling := range Spellings(place) {
		if rest, ok := strings.CutPrefix(path, spelling); ok && place != "" && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
			if names = strings.FieldsFunc(rest, func(c rune) bool { return c == '/' || c == '\\' }); !slices.Contains(names, "..") {
				return names, true
			}
		}
	}
	return nil, false
}

// StandsAlone reports whether text[from:to] is not part of a longer name, nor the end of a longer
// path. It may be followed by punctuation, so /a/shop-old keeps starting with /a/shop wherever
// that goes: a guard that compares them as strings then still makes its mistake.
func StandsAlone(text []byte, from, to int) bool {
	inName := func(b byte) bool { return b >= 0x80 || isNameCharacter(rune(b)) }
	afterEscape := from > 1 && text[from-2] == '\\' && strings.IndexByte("nrt", text[from-1]) >= 0
	joined := from > 0 && (inName(text[from-1]) || strings.IndexByte(".~}", text[from-1]) >= 0) && !afterEscape
	return !joined && (to == len(text) || !inName(text[to]))
}
