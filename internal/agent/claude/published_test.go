//go:build linux

package claude_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// TestPublishedTypes holds the tables against the sdk.d.ts that comes out with each release.
func TestPublishedTypes(t *testing.T) {
	content, err := os.ReadFile(os.Getenv("HOOKCAP_TEST_CLAUDE_TYPES"))
	if err != nil {
		sandbox.Skip(t, "this test needs HOOKCAP_TEST_CLAUDE_TYPES to name the sdk.d.ts of @anthropic-ai/claude-agent-sdk")
	}
	types := strings.ReplaceAll(string(content), "\r\n", "\n")
	all := func(pattern, text string) (found []string) {
		for _, match := range regexp.MustCompile("(?ms)"+pattern).FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
		return found
	}
	// within returns what an inner pattern finds in the parts that an outer one does.
	within := func(outer, inner string) []string { return all(inner, strings.Join(all(outer, types), "\n")) }
	const member, quoted = `^ {4}(\w+)\??:`, `'(\w+)'`
	facts := claude.Agent.Facts()

	configs.WantSame(t, "events", facts.EventNames(), within(`const HOOK_EVENTS: ([^\n]+)`, quoted))
	configs.WantKnown(t, "tools", within(`const BUILTIN_TOOL_NAMES: ([^\n]+)`, quoted), func(name string) bool {
		_, known := facts.Tool(name)
		return known
	})
	configs.WantKnown(t, "payload fields", within(`^export declare type \w+HookInput = [^\n]*\{$(.*?)^\}`, member), func(name string) bool {
		inSample := func(event string) bool { return claude.Agent.Payload(facts.Sample(event, "", "/p")).Has(name) }
		return slices.Contains(facts.Fields.Top(), name) || slices.ContainsFunc(facts.EventNames(), inSample) ||
			name == "url" // of an Elicitation; at the top of any other payload it is a mistake
	})
	configs.WantKnown(t, "entry fields", within(`Shell command hook type(.*?)^ {12}\} \|`, `^ {16}(\w+)\??:`), configs.KnowsField(claude.Agent))
	configs.WantSame(t, "answer fields", names(facts.Output), within(`^export declare type SyncHookJSONOutput = \{$(.*?)^\}`, member))
	for _, event := range facts.Events {
		published := within(`^export declare type `+event.Name+`HookSpecificOutput = \{$(.*?)^\}`, member)
		if published != nil || event.Specific != nil {
			configs.WantSame(t, event.Name+"'s own answer fields", append(names(event.Specific), "hookEventName"), published)
		}
	}
}

func names(members []agent.Member) (all []string) {
	for _, m := range members {
		all = append(all, m.Name)
	}
	return all
}
