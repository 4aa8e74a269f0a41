package codex_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent/codex"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// TestPublishedTypes holds the tables against the schema that the client itself writes.
func TestPublishedTypes(t *testing.T) {
	b := sandbox.New(t)
	script := b.Write("schema.sh", `"$1" app-server generate-json-schema --out schema`)
	agenttest.Codex(t).Run(t, b, agenttest.Session{Via: []string{"sh", script}}).Want(t, 0)
	types := gjson.Get(b.Read("schema/codex_app_server_protocol.v2.schemas.json"), "definitions")
	list := func(path string, spell func(string) string) (names []string) {
		for _, name := range types.Get(path).Array() {
			names = append(names, spell(name.Str))
		}
		return names
	}
	capitalized := func(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
	asInFiles := strings.NewReplacer("timeoutSec", "timeout").Replace

	configs.WantSame(t, "events", codex.Agent.Facts().EventNames(), list("HookEventName.enum", capitalized))
	configs.WantSame(t, "group fields", []string{"hooks", "matcher"}, list("ConfiguredHookMatcherGroup.properties.@keys", asInFiles))
	configs.WantSame(t, "values of onFailure", []string{"block", "continue"}, list("ConfiguredHookFailurePolicy.enum", asInFiles))
	configs.WantKnown(t, "entry fields", list("ConfiguredHookHandler.oneOf.0.properties.@keys", asInFiles), configs.KnowsField(codex.Agent))
}
