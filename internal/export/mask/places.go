package mask

import (
	"iter"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/jsonstr"
	"hookcap/internal/world"
)

// A place is one of the sender's folders in one of its spellings. It gets the same filler
// wherever it stands, in text that is kept too. Paths that were equal to it or inside it
// stay so, and whoever replays the call can put a folder of their own in its stead.
type place struct {
	text, filler []byte
	masked       int
}

// learnPlaces works out the filler of a call's folders, unless they are those of the call before.
func (r *Redactor) learnPlaces(c *capture.Call, payload agent.Payload) {
	fixed := world.PlacesOf(c).All()
	folders := slices.Clone(fixed)
	for _, dir := range []string{c.Context.Dir, payload.Get(payload.Fields.Dir)} {
		if dir = strings.TrimRight(dir, `/\`); world.IsAbs(dir) && !slices.Contains(folders, dir) {
			folders = append(folders, dir)
		}
	}
	if slices.Equal(folders, r.folders) {
		return
	}
	r.folders, r.places = slices.Clone(folders), nil
	clear(r.memo)
	// If the user keeps the working folder, its part below the project stays readable in every path.
	keepsDir := slices.ContainsFunc(r.wishes, func(w *wish) bool { return w.text == fieldCwd || w.text == payload.Fields.Dir })
	slices.SortStableFunc(folders, func(a, b string) int { return len(a) - len(b) })
	for _, folder := range folders {
		filler := string(r.mask([]byte(folder), func(s sheet) {
			if r.hidePlaces(s); keepsDir && !slices.Contains(fixed, folder) {
				r.spare(s)
			} else {
				r.markAs(s, pathStyle)
			}
		}))
		fillers := forms(filler)
		for i, form := range forms(folder) {
			known := slices.ContainsFunc(r.places, func(p place) bool { return string(p.text) == form })
			if !known && i < len(fillers) && len(fillers[i]) == len(form) {
				r.places = slices.Insert(r.places, 0, place{[]byte(form), []byte(fillers[i]), differing(form, fillers[i])})
			}
		}
	}
}

// forms returns a folder's spellings, each also as JSON has it, and the name that an agent makes of it for its transcripts.
func forms(folder string) []string {
	dashed := []byte(folder)
	for i, b := range dashed {
		if b < 0x80 && !isWordByte(b) || b == '_' {
			dashed[i] = '-'
		}
	}
	var all []string
	for _, spelling := range world.Spellings(folder) {
		all = append(all, spelling, jsonstr.Inside(spelling))
	}
	if strings.Count(string(dashed), "-") > 1 { // a shorter one could be a program's option
		all = append(all, string(dashed))
	}
	return all
}

func differing(a, b string) (n int) {
	for i := range len(a) {
		if a[i] != b[i] {
			n++
		}
	}
	return n
}

// A placed folder stands in a sheet from one offset to another.
type placed struct{ from, to, masked int }

// hidePlaces fills in the sender's folders, the longest first. It returns where they are, in order.
func (r *Redactor) hidePlaces(s sheet) (found []placed) {
	for _, p := range r.places {
		for at := range indexes(s.src, p.text) {
			if end := at + len(p.text); s.marks[at] != hidden && world.StandsAlone(s.src, at, end) {
				copy(s.out[at:], p.filler)
				for i := at; i < end; i++ {
					s.marks[i] = hidden
				}
				found = append(found, placed{at, end, p.masked})
			}
		}
	}
	slices.SortFunc(found, func(a, b placed) int { return a.from - b.from })
	return found
}

// paths yields the paths in prose: those in the sender's folders, a text that is one path
// and no more, and in a command each word that starts like one.
func (s sheet) paths(places []placed, isCommand bool) iter.Seq2[int, int] {
	const stops = " \t\r\n\"'`;&|<>()"
	// end returns where a path stops. One that opens a quotation may hold spaces.
	end := func(at int, spaced bool) int {
		for ; at < len(s.src); at++ {
			if s.src[at] == '\\' && s.marks[at] == fixed && at+1 < len(s.src) {
				if s.src[at+1] != '\\' && s.src[at+1] != 'u' {
					return at
				}
				at++
			} else if strings.IndexByte(stops, s.src[at]) >= 0 && (s.src[at] != ' ' || !spaced) {
				return at
			}
		}
		return at
	}
	quoted := func(at int) bool { return at > 0 && (s.src[at-1] == '"' || s.src[at-1] == '\'') }
	return func(yield func(int, int) bool) {
		done := 0
		for _, p := range places {
			if p.to < done {
				continue
			}
			if done = end(p.to, quoted(p.from) || p.from == 0 && !isCommand); !yield(p.from, done) {
				return
			}
		}
		if !isCommand {
			if startsPath(s.src) && end(0, false) == len(s.src) {
				yield(0, len(s.src))
			}
			return
		}
		for at := 0; at < len(s.src); at++ {
			starts := at == 0 || s.src[at-1] == '=' || strings.IndexByte(stops, s.src[at-1]) >= 0
			if starts && s.marks[at] != hidden && startsPath(s.src[at:]) {
				from := at
				if at = end(at, quoted(at)); !yield(from, at) {
					return
				}
			}
		}
	}
}

func startsPath(text []byte) bool {
	return len(text) > 0 && (text[0] == '/' || text[0] == '.' || text[0] == '~' || world.IsAbs(string(text[:min(len(text), 3)])))
}
