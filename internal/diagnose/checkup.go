package diagnose

import (
	"cmp"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/home"
)

// A Checkup is what doctor found, and what it looked at.
type Checkup struct {
	Found   []finding.Finding // the gravest first
	Omitted int               // the number of findings past MaxFindings
	// Occasion is set when the filter asks which hooks fire on an event or a tool.
	Occasion *Occasion

	Calls, Hooks int
	ReadSettings bool
	// ScriptsUnread is set when the settings may be from another machine, so that no path in them was opened.
	ScriptsUnread bool
	// Damage says that a part of the capture could not be read.
	Damage error
	// NeedsCalls is set when the project has hooks, but nothing has been captured yet.
	NeedsCalls bool
}

// Serious reports whether a warning or an error was found.
func (c *Checkup) Serious() bool { return slices.ContainsFunc(c.Found, finding.Finding.Serious) }

// CheckCalls examines the chosen calls. It goes on to the settings that agents have for
// the project, unless the user asked about one call or about another capture.
func CheckCalls(s Selection, project home.Project, among []agent.Agent) (*Checkup, error) {
	e := newExam(s.Filter.Hook)
	err := s.Each(func(a *Analysis) error {
		if !history.PayloadOnly(a.Call) && history.FlawOf(a.Call) == history.Sound {
			e.addCall(a, s.Source.Own)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var configs []agent.Config
	if s.Source.ProjectLog && s.Filter.IDs == nil {
		for _, a := range among {
			config := agent.Load(a, project.Here())
			if len(among) > 1 && !e.callers[a] {
				config = config.Heeded()
			}
			e.addSettings(config, &e.disk)
			configs = append(configs, config)
		}
	}
	c, err := e.checkup(configs, s.Filter)
	c.Found, c.NeedsCalls = s.pointed(c.Found), c.Calls == 0 && c.Hooks > 0 && !s.Filtered()
	c.Damage = s.Source.Damaged()
	return c, err
}

// CheckFile examines one settings file by itself, as an agent would read it.
func CheckFile(path string, a agent.Agent, filter history.Filter) (*Checkup, error) {
	e, config := newExam(filter.Hook), ReadLoose(a, path)
	e.addLoose(config)
	return e.checkup([]agent.Config{config}, filter)
}

// CheckSettings returns the faults of settings. Unlike a [Checkup], it keeps apart those of one cause, as each has its own edit.
func CheckSettings(configs ...agent.Config) []finding.Finding {
	e := newExam("")
	for _, c := range configs {
		e.addLoose(c)
	}
	return e.findings()
}

func (e *exam) checkup(configs []agent.Config, filter history.Filter) (c *Checkup, err error) {
	c = &e.Checkup
	c.Found, c.ReadSettings = byCause(e.findings()), configs != nil
	if c.ReadSettings && (filter.Event != "" || filter.Tool != "") {
		c.Occasion, err = newOccasion(configs, cmp.Or(filter.Event, configs[0].Agent.Facts().Events[0].Name), filter.Tool)
	}
	return c, err
}
