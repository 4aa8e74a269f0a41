//go:build linux

package main_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/internal/testkit/sandbox"
)

const referenceIntro = `# Commands

<!-- Generated from the help texts by: go test ./cmd/hookcap -run TestManual -update -->

This page is what ` + "`hookcap COMMAND --help`" + ` prints. [Files, filters and JSON](scripting.md) has what the commands share,
and their exit statuses.
`

var (
	helpGroup   = regexp.MustCompile(`(?m)^(\S.*):\n((?:  [a-z]+  +[A-Z].*\n)+)`)
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  +(.*)`)
	// A command line ends with its line or code span, or where another program's words begin.
	mentioned = regexp.MustCompile("(?m)(?:^|`|[$>:] )hookcap ([a-z]+)(.*?)(?:$|`| -- | \\| | # )")
	longFlag  = regexp.MustCompile(` --[a-z][a-z-]*`)
	tooWide   = regexp.MustCompile(`.{81,}`)
	quoted    = regexp.MustCompile(`'[^']*'`)
)

// TestManualCommands checks that docs/commands.md is the help, and that no page names a command or a flag that is not in it.
func TestManualCommands(t *testing.T) {
	box := sandbox.New(t)
	helps := map[string]string{}
	var index, sections strings.Builder
	for _, group := range helpGroup.FindAllStringSubmatch(box.Hookcap("--help").Want(t, 0).Stdout, -1) {
		fmt.Fprintf(&index, "\n| %s | |\n|---|---|\n", group[1])
		for _, row := range helpCommand.FindAllStringSubmatch(group[2], -1) {
			name := row[1]
			helps[name] = box.Hookcap("help", name).Want(t, 0).Stdout
			if long := tooWide.FindString(helps[name]); long != "" {
				t.Errorf("this line of %s's help does not fit 80 columns:\n%s", name, long)
			}
			fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s |\n", name, row[2])
			fmt.Fprintf(&sections, "\n## %s\n\n```text\n%s```\n", name, helps[name])
		}
	}
	path, want := sandbox.Repo(t, "docs", "commands.md"), referenceIntro+index.String()+sections.String()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(readPage(t, path), want); diff != "" {
		t.Errorf("docs/commands.md is stale; run go test ./cmd/hookcap -run TestManual -update\n%s", diff)
	}

	for _, path := range manualPages(t) {
		for _, m := range mentioned.FindAllStringSubmatch(readPage(t, path), -1) {
			help, known := helps[m[1]]
			if !known && (m[0][0] == '`' || m[0][0] == '$') { // elsewhere the name may start a sentence
				t.Errorf("%s: there is no command for %s", path, m[0])
			}
			for _, flag := range longFlag.FindAllString(quoted.ReplaceAllString(m[2], ""), -1) {
				if known && !strings.Contains(help, flag+" ") {
					t.Errorf("%s: hookcap %s has no flag%s", path, m[1], flag)
				}
			}
		}
	}
}
