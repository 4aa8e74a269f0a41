package history

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Filter chooses calls. Its zero value chooses all.
type Filter struct {
	IDs     []string // prefixes that each fit one call
	Event   string
	Tool    string
	Hook    string // part of the command, or of its plugin's name; a bare payload has neither, and passes
	Session string // the start of its id
	Grep    string // text in the command or in a stream
	Since   time.Time
	Last    int // of those that pass the rest
}

// IsZero reports whether the filter chooses all calls.
func (f Filter) IsZero() bool { return reflect.ValueOf(f).IsZero() }

// match reports whether c passes every part of the filter but Last.
func (f Filter) match(c *question) bool {
	named := slices.ContainsFunc(f.IDs, func(id string) bool { return strings.HasPrefix(c.ID, id) })
	if f.IDs != nil && !named || c.Time.Before(f.Since) {
		return false
	}
	bare := PayloadOnly(c.Call) && !Observed(c.Call)
	if f.Hook != "" && !bare && !strings.Contains(c.Command.String(), f.Hook) && !strings.Contains(Plugin(c.Call), f.Hook) {
		return false
	}
	if f.Event != "" && !strings.EqualFold(f.Event, c.event) || f.Tool != "" && !strings.EqualFold(f.Tool, c.tool) {
		return false
	}
	return strings.HasPrefix(c.session, f.Session) && (f.Grep == "" || mentions(c.Call, f.Grep))
}

// ParseSince reads a length of time before now, or a date or time in the local zone.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if days, ok := strings.CutSuffix(text, "d"); ok {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(n)), nil
		}
	}
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		return now.Add(-ago), nil
	}
	// A time of day is today's.
	for _, candidate := range []string{strings.Replace(text, "T", " ", 1), now.Format(time.DateOnly) + " " + text} {
		for _, layout := range []string{"2006-01-02 15:04:05Z07:00", time.DateTime, "2006-01-02 15:04", time.DateOnly} {
			if t, err := time.ParseInLocation(layout, candidate, now.Location()); err == nil {
				return t, nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("%q is no time; write 10m, 2h, 3d, 14:30 or 2026-01-31", text)
}
