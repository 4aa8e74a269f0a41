package fire

import (
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
)

// withOthers returns the occurrence, and one for each other event that the agent raises at the same moment.
func (o Occurrence) withOthers(project string) []Occurrence {
	all, given := []Occurrence{o}, o.Agent.Payload(o.Payload)
	for _, event := range o.Agent.Facts().Beside(o.Event, given.Tool()) {
		other := o
		if other.Event = event.Name; !o.Agent.Facts().Gets(event.Name, o.Event) {
			other.Payload = reworded(given, o.Agent.Payload(o.Agent.Facts().Sample(event.Name, toolIn(o.Agent.Facts(), event.Name, given.Tool()), project)))
		}
		all = append(all, other)
	}
	return all
}

// toolIn returns the name that an event has for a tool.
func toolIn(facts *agent.Facts, event, name string) string {
	if name == "" {
		return ""
	}
	return facts.On(event).SampleOf(name).Name
}

// reworded copies a payload's values into the sample of another event, which may name its fields otherwise.
func reworded(given, sample agent.Payload) []byte {
	from, to, data := given.Fields, sample.Fields, sample.Raw
	for _, pair := range [][2]string{{from.Input, to.Input}, {from.Command, to.Command}, {from.Files[0], to.Files[0]}, {from.Prompt, to.Prompt}, {from.Continuing, to.Continuing}} {
		if given.Has(pair[0]) && sample.Has(pair[1]) {
			if changed, err := put(data, strings.Split(pair[1], "."), gjson.GetBytes(given.Raw, pair[0]).Raw); err == nil {
				data = changed
			}
		}
	}
	return data
}
