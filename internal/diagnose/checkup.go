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
	// NeedsCalls is set when the project has hooks, but nothing has been captured yet.
	NeedsCalls bool
}

// Serious reports whether a warning or an error was found.
func (c *Checkup) Serious() bool { return slices.ContainsFunc(c.Found, finding.Finding.Serious) }

// CheckCalls examines the chosen calls. It goes on to the settings that agents have for
// the project, unless the user asked about one call or about another capture.
func CheckCalls(s Selection, project home.Project, among []agent.Agent) (*Checkup, error) {
	e := Exam{hookFilter: s.Filter.Hook}
	err := s.Each(func(a *Analysis) error {
		if !history.PayloadOnly(a.Call) && history.FlawOf(a.Call) == history.Sound {
			e.AddCall(a, s.Source.Own)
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
			e.AddSettings(config)
			configs = append(configs, config)
		}
	}
	c, err := e.checkup(configs, s.Filter)
	c.Found, c.NeedsCalls = s.pointed(c.Found), c.Calls == 0 && c.Hooks > 0 && !s.Filtered()
	return c, err
}

// CheckFile examines one settings file by itself, as an agent would read it.
func CheckFile(path string, a agent.Agent, filter history.Filter) (*Checkup, error) {
	e := Exam{hookFilter: filter.Hook}
	config := ReadLoose(a, path)
	e.AddLoose(config)
	return e.checkup([]agent.Config{config}, filter)
}

func (e *Exam) checkup(configs []agent.Config, filter history.Filter) (c *Checkup, err error) {
	c = &Checkup{Found: byCause(e.Findings()), Calls: e.Calls, Hooks: e.Hooks, ReadSettings: configs != nil}
	c.Omitted = e.Omitted
	if c.ReadSettings && (filter.Event != "" || filter.Tool != "") {
		c.Occasion, err = newOccasion(configs, cmp.Or(filter.Event, configs[0].Agent.Facts().Events[0].Name), filter.Tool)
	}
	return c, err
}

// byCause joins the findings that an Exam keeps apart only because each has its own edit.
func byCause(all []finding.Finding) (kept []finding.Finding) {
	for _, f := range all {
		i := slices.IndexFunc(kept, func(k finding.Finding) bool {
			return k.Rule == f.Rule && k.Severity == f.Severity && k.Consequence == f.Consequence && k.Cause == f.Cause && k.Fix == f.Fix && k.Call == ""
		})
		if i < 0 || f.Edit == nil || f.Call != "" {
			kept = append(kept, f)
			continue
		}
		k := &kept[i]
		k.Count, k.Edit = k.Count+f.Count, cmp.Or(k.Edit, f.Edit)
		k.Also = slices.Concat(k.Also, []finding.Place{{File: f.File, Line: f.Line, Hook: f.Hook}}, f.Also)
	}
	return kept
}
