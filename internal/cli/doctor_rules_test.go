//go:build linux

package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"hookcap/internal/testkit/sandbox"
)

type ruleFixture struct {
	About     string
	Threads   []string // the public bug reports that the cases were written from
	Bad, Good []ruleCase
}

// TestDoctorRules runs each rule's fixtures, and checks that docs/rules.md shows the real output of the first.
func TestDoctorRules(t *testing.T) {
	t.Parallel()
	sandbox.Need(t, "python3")
	sandbox.Need(t, "jq")
	files, _ := filepath.Glob(sandbox.Repo(t, "testdata", "rules", "*.yaml"))
	sections := make([]string, len(files))
	t.Run("fixtures", func(t *testing.T) {
		for n, file := range files {
			id := strings.TrimSuffix(filepath.Base(file), ".yaml")
			var fixture ruleFixture
			if text, err := os.ReadFile(file); err != nil || yaml.Unmarshal(text, &fixture) != nil || fixture.Bad == nil || fixture.Good == nil {
				t.Fatalf("%s needs a bad and a good case: %v", file, err)
			}
			for i, c := range fixture.Bad {
				t.Run(id+"/"+caseName("bad", i), func(t *testing.T) {
					t.Parallel()
					if example := checkBadCase(t, id, c); i == 0 {
						sections[n] = "### " + id + "\n\n" + fixture.About + "\n\n```text\n" + example + "\n```\n"
					}
				})
			}
			for i, c := range fixture.Good {
				t.Run(id+"/"+caseName("good", i), func(t *testing.T) {
					t.Parallel()
					box := sandbox.New(t)
					if c.Says == "" {
						c.Says = "Nothing found"
					}
					box.Hookcap(c.command(t, box)...).Want(t, 0, c.Says)
				})
			}
		}
	})
	if !slices.Contains(sections, "") {
		checkRuleDocs(t, strings.Join(sections, "\n"))
	}
}

var (
	printedFinding = regexp.MustCompile(`(?m)^(note|warning|error)\[([a-z0-9-]+)\]: .+\n(?:(?:  .*)?\n)*`)
	callAt         = regexp.MustCompile(`(?m)^  at: .*\b(call|the latest) [0-9a-f]{16}\b`)
)

// checkBadCase wants the rule's finding and no other serious one, and returns it as printed.
func checkBadCase(t *testing.T, id string, c ruleCase) string {
	t.Helper()
	box := sandbox.New(t)
	root := filepath.Dir(box.Project)
	printed := box.Hookcap(c.command(t, box)...)
	found, status := false, 0
	for _, m := range printedFinding.FindAllStringSubmatch(printed.Stdout, -1) {
		text, serious, rule := m[0], m[1] != "note", m[2]
		if serious {
			status = 1
		}
		if rule != id && serious || !strings.Contains(text, "\n  at: ") || !strings.Contains(text, "\n  fix: ") {
			t.Errorf("unwanted or incomplete finding:\n%s", text)
		}
		found = found || rule == id && callAt.MatchString(text) == (c.Runs > 0 || c.Windows != nil)
	}
	if printed.Want(t, status); !found {
		t.Fatalf("no %s finding in:\n%s", id, printed.Stdout)
	}
	if !strings.Contains(printed.Stdout, c.Says) {
		t.Errorf("no %q in:\n%s", c.Says, printed.Stdout)
	}
	example := regexp.MustCompile(`(?ms)^\w+\[` + id + `\].*?^  fix: .*?\n$`).FindString(printed.Stdout)
	example = regexp.MustCompile(`\b[0-9a-f]{16}\b`).ReplaceAllString(example, "3f9a1c")
	example = regexp.MustCompile(`(?m)^  (?:try|hook): .*\n|\S*/(python3: )`).ReplaceAllString(example, "$1")
	return strings.TrimSpace(strings.ReplaceAll(example, root, ""))
}

const rulesIntro = `# Rules

<!-- Generated from testdata/rules by: go test ./internal/cli -run TestDoctorRules -update -->

These are the faults that [doctor](doctor.md) and [why](why.md) can name. Each example is real output, without its
"hook:" and "try:" lines. The examples under C:\p come from constructed captures.

## The rules

`

func checkRuleDocs(t *testing.T, sections string) {
	t.Helper()
	path := sandbox.Repo(t, "docs", "rules.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(path, []byte(rulesIntro+sections), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(string(page), rulesIntro+sections); diff != "" {
		t.Errorf("docs/rules.md is stale; run go test ./internal/cli -run TestDoctorRules -update\n%s", diff)
	}
}
