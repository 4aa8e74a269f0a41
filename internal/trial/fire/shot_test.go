package fire

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/settings"
)

func TestTextReachesEveryAgentsShellTool(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), strings.Split(`rm|"|\| |）|🚀|$P|$INPUT|{}|1|-|=|<&>|`+"\n|\t|\x00|\u2028", "|")
	for _, a := range agents.All() {
		for range 200 {
			text := "x"[:random.IntN(2)]
			for range 1 + random.IntN(4) {
				text += pieces[random.IntN(len(pieces))]
			}
			shot, err := Shot{Agent: a, Event: a.Facts().Events[0].Name}.About(text)
			if err != nil {
				t.Fatal(err)
			}
			o, err := shot.Occurrence("/p")
			if p := a.Payload(o.Payload); err != nil || !gjson.ValidBytes(o.Payload) || p.Get(p.Fields.Command) != text || a.Sent(o.Payload) == agent.No {
				t.Fatalf("%q gives %s (%v)", text, o.Payload, err)
			}
			if again, err := ParseValue(shot.Values[0].String()); err != nil || settings.Unquote(again.JSON) != text {
				t.Fatalf("%q is written %s, and read as %s (%v)", text, shot.Values[0], again.JSON, err)
			}
		}
	}
}

func FuzzSet(f *testing.F) {
	for _, seed := range []string{"a.b=1", "cwd=x", `tool_input={"a": [1]}`, "cwd.x=1", `a="\ud800"`, "=", "effort=null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, setting string) {
		v, err := ParseValue(setting)
		if err != nil {
			return
		}
		a := agents.Default()
		o, err := Shot{Agent: a, Event: a.Facts().Events[0].Name, Values: []Value{v}}.Occurrence("/p")
		if root, unparsed := settings.ParseJSON(o.Payload); err == nil && (unparsed != nil || root.Get(v.Keys...) == nil) {
			t.Errorf("the payload is %s (%v)", o.Payload, unparsed)
		}
	})
}
