// Package suite reads, checks and rewrites the cases in hookcap.yaml.
package suite

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/trial/fire"
	"hookcap/internal/verdict"
)

// Name is that of a project's suite.
const Name = "hookcap.yaml"

// PathIn returns the path of a project's suite: beside its settings if there is one there, and else in its root.
func PathIn(project home.Project) string {
	if path := filepath.Join(project.Dir, Name); files.Exists(path) {
		return path
	}
	return filepath.Join(project.Root, Name)
}

// A Suite is one file of cases.
type Suite struct {
	Path  string
	Cases []*Case

	document
}

// A Case is a call, or some captured ones, and what the agent must do about each.
type Case struct {
	Name   string
	Expect verdict.Effect // "" if the case does not say yet
	Says   string         // part of what must reach the model or the user
	File   string
	Line   int

	host, event, tool string
	input, payload    []fire.Value
	capture, id       string
	page              codepage.Page
	fields            map[string]field

	calls []call
}

// A call is one of a case's payloads.
type call struct {
	fire.Occurrence
	// explain is the hookcap command that shows more of it.
	explain  []string
	recorded *capture.Call // nil for a call that is made up
}

// Read reads a suite, which must have cases, and makes their payloads. A page, if it is set, replaces each case's own.
func Read(path string, r *fire.Range, page codepage.Page) (*Suite, error) {
	raw, err := files.Read(path)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	const start = "start one with: hookcap fire 'rm -rf x' --save NAME"
	if raw == nil {
		return nil, fmt.Errorf("there is no %s; %s", path, start)
	}
	s, err := parse(path, raw)
	if err != nil {
		return nil, err
	} else if len(s.Cases) == 0 {
		return nil, fmt.Errorf("%s has no cases; %s", path, start)
	}
	for _, c := range s.Cases {
		load := c.makeUp
		if c.capture != "" {
			load = c.readCapture
		}
		if err := load(r); err != nil {
			return nil, err
		}
		for i := range c.calls {
			call := &c.calls[i]
			if call.Page = cmp.Or(page, c.page, call.Page); !call.Page.IsZero() {
				call.explain = append(call.explain, "--codepage", call.Page.String())
			}
		}
	}
	return s, nil
}

// errorAt blames the line of one of the case's keys, or else its first.
func (c *Case) errorAt(key string, err error) error {
	line := c.Line
	if f, has := c.fields[key]; has {
		line = f.key.Line
	}
	return fmt.Errorf("%s:%d: %w", c.File, line, err)
}

func (c *Case) makeUp(r *fire.Range) error {
	if _, err := r.Aim(c.host, c.event, ""); err != nil {
		return c.errorAt("event", err)
	}
	shots, err := r.Aim(c.host, c.event, c.tool)
	if err != nil {
		return c.errorAt("tool", err)
	}
	for _, shot := range shots {
		keys := shot.InputKeys()
		for _, v := range c.input {
			if err := shot.CheckInput(v.Keys[0]); err != nil {
				return c.errorAt("input", err)
			}
			shot.Values = append(shot.Values, fire.Value{Keys: slices.Concat(keys, v.Keys), JSON: v.JSON})
		}
		shot.Values = append(shot.Values, c.payload...)
		o, err := shot.Occurrence(r.Project.Dir)
		if err != nil {
			return c.errorAt("payload", err)
		}
		c.calls = append(c.calls, call{o, append([]string{"fire"}, shot.Args()...), nil})
	}
	return nil
}

// readCapture takes only payloads from a capture. Its commands never run.
func (c *Case) readCapture(r *fire.Range) error {
	path := filepath.FromSlash(strings.ReplaceAll(c.capture, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(c.File), path)
	}
	if !files.IsFile(path) {
		return c.errorAt("capture", fmt.Errorf("there is no file %s; write one with: hookcap export --no-redact -o FILE", path))
	}
	source, err := history.Open(path, r.Project)
	if err != nil {
		return c.errorAt("capture", err)
	}
	chosen := diagnose.Selection{Source: source, Filter: history.Filter{Event: c.event, Tool: c.tool}}
	if c.id != "" {
		chosen.Filter.IDs = []string{c.id}
	}
	seen := map[string]bool{}
	err = chosen.Each(func(a *diagnose.Analysis) error {
		if !a.Stdin.Whole() || history.FlawOf(a.Call) != history.Sound {
			return fmt.Errorf("the payload of call %s is not whole; capture it again", history.ShortID(a.ID))
		} else if len(a.Agent.Facts().Events) == 0 {
			return fmt.Errorf("call %s is from an agent that this hookcap does not know; update hookcap", history.ShortID(a.ID))
		}
		if key := a.Host + string(a.Stdin.Data); !seen[key] {
			seen[key], c.calls = true, append(c.calls, call{r.Captured(a), []string{"replay", path, "--id", history.ShortID(a.ID)}, a.Call})
		}
		return nil
	})
	if err = cmp.Or(err, source.Damaged()); err == nil && c.calls == nil {
		err = fmt.Errorf("%s holds no call for this case; hookcap list shows what a capture holds", path)
	}
	if err != nil {
		return c.errorAt("capture", err)
	}
	return nil
}
