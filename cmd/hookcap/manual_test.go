//go:build linux

package main_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hookcap/internal/testkit/sandbox"
)

// TestManual runs each "console" block of the README and of docs, and compares what the
// commands print with what the page shows. There, a line of "..." stands for any lines.
// With -update, a stale command gets its whole real output, which the author may trim again.
//
// The page NAME.md is played by testdata/manual/NAME.txtar, which holds the project that the
// page talks about. It has the commands of [TestScripts], the program "agent", and:
//
//	example STATUS...  run the page's next block, whose commands must exit with these statuses
func TestManual(t *testing.T) {
	pages := map[string]string{}
	for _, path := range manualPages(t) {
		name := strings.TrimSuffix(filepath.Base(path), ".md")
		pages[name] = path
		if _, err := os.Stat("testdata/manual/" + name + ".txtar"); err != nil && consoleBlock.MatchString(readPage(t, path)) {
			t.Errorf("nothing runs the examples in %s: %v", path, err)
		}
	}
	p := params("testdata/manual")
	p.Cmds["example"] = command((*session).example)
	p.Setup = func(env *testscript.Env) error {
		if err := setUp(env); err != nil {
			return err
		}
		s := env.Values[sessionKey{}].(*session)
		path := pages[filepath.Base(s.t.Name())]
		s.page = &page{path: path, rest: readPage(s.t, path)}
		s.masks = slices.Concat(s.masks, liveMasks, pageMasks)
		env.Setenv("PATH", env.Getenv("PATH")+":"+sandbox.Repo(s.t, "cmd", "hookcap", "testdata", "manual", "bin"))
		env.Defer(func() { s.page.finish(s.t) })
		return nil
	}
	testscript.Run(t, p)
}

var consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")

// pageMasks apply to both sides of a comparison, so that a page can show real times and sizes.
var pageMasks = []mask{
	newMask(`\b\d+(\.\d)?(ms|s)\b`, "Nms"),
	newMask(`\b[\d.,]+ (bytes|KiB)\b`, "N bytes"),
	newMask(`\b[a-z]xxx`, "xxxx"), // the filler tells names apart, and this machine's PATH has some
	newMask(` +`, " "),
}

// A page is a file of the manual, part way through its examples.
type page struct {
	path       string
	done, rest string   // the text up to the end of the last block that ran, and after it
	ids        []string // the real ids of calls, as they have appeared
	rewritten  bool
}

func (s *session) example(ts *testscript.TestScript, statuses []string) {
	p := s.page
	at := consoleBlock.FindStringSubmatchIndex(p.rest)
	if at == nil {
		ts.Fatalf("%s has no more examples", p.path)
	}
	steps := strings.Split("\n"+strings.TrimSuffix(p.rest[at[2]:at[3]], "\n"), "\n$ ")
	if steps[0] != "" || len(steps)-1 != len(statuses) {
		ts.Fatalf("this block should be %d commands, each after \"$ \":\n%s", len(statuses), p.rest[at[2]:at[3]])
	}
	var block []string
	for i, step := range steps[1:] {
		line, shown, _ := strings.Cut(step, "\n")
		status, err := strconv.Atoi(statuses[i])
		ts.Check(err)
		execute(ts, "exec 2>&1; "+p.withRealIDs(line), status)
		printed := p.presentable(ts.Getenv("ROOT"), ts.ReadFile("stdout"))
		if !shows(s.stable(shown), s.stable(printed)) {
			if !*update {
				ts.Fatalf("%s is stale; run go test ./cmd/hookcap -run TestManual -update\n$ %s\nThe page shows:\n%s\nIt printed:\n%s", p.path, line, shown, printed)
			}
			shown, p.rewritten = printed, true
		}
		block = append(block, strings.TrimRight("$ "+line+"\n"+shown, "\n")+"\n")
	}
	p.done, p.rest = p.done+p.rest[:at[2]]+strings.Join(block, "\n"), p.rest[at[3]:]
}

func (p *page) finish(t testing.TB) {
	if block := consoleBlock.FindString(p.rest); block != "" && !t.Failed() && !t.Skipped() {
		t.Errorf("this example in %s was not run:\n%s", p.path, block)
	}
	if p.rewritten {
		if err := os.WriteFile(p.path, []byte(p.done+p.rest), 0o644); err != nil {
			t.Error(err)
		}
	}
}

// shownID is what a page calls the nth call that it meets.
func shownID(n int) string { return fmt.Sprintf("%x", sha256.Sum256([]byte{byte(n)}))[:16] }

// presentable gives output the paths of an ordinary user, and ids that are the same in each run.
func (p *page) presentable(root, output string) string {
	output = strings.NewReplacer(
		root+"/project", "/home/dev/shop", root+"/home/hookcap", "/home/dev/.local/state/hookcap", root+"/home", "/home/dev", root, "",
	).Replace(output)
	return callID.ReplaceAllStringFunc(output, func(id string) string {
		if strings.HasSuffix(id, "-") {
			return id // the start of a UUID
		}
		if !slices.Contains(p.ids, id[:8]) {
			p.ids = append(p.ids, id[:8])
		}
		return shownID(slices.Index(p.ids, id[:8]))[:len(id)]
	})
}

var idFlag = regexp.MustCompile(`--id [0-9a-f]+`)

func (p *page) withRealIDs(line string) string {
	return idFlag.ReplaceAllStringFunc(line, func(flag string) string {
		for n, id := range p.ids {
			if strings.HasPrefix("--id "+shownID(n), flag) {
				return "--id " + id
			}
		}
		return flag
	})
}

// shows reports whether the page's lines are the printed ones, where "..." stands for any lines.
func shows(shown, printed string) bool {
	var pattern strings.Builder
	for line := range strings.SplitSeq(strings.TrimRight(shown, "\n"), "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line) + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(strings.TrimRight(printed, "\n") + "\n")
}

func TestStaleOutputIsNoticed(t *testing.T) {
	for shown, want := range map[string]bool{
		"a\nb\nc\n": true, "a\n...\n": true, "...\nb\n  ...\n": true,
		"": false, "a\nb\n": false, "b\nc\n": false, "a\nB\nc\n": false, "a\n.\nc\n": false, "c\n...\na\n": false, "a\nb\nc\nd\n": false,
	} {
		if got := shows(shown, "a\nb\nc\n"); got != want {
			t.Errorf("shows(%q) = %v, want %v", shown, got, want)
		}
	}
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// TestManualLinks checks that each link within the repository leads to a file, and to a heading in it.
func TestManualLinks(t *testing.T) {
	prose := func(path string) string { return fencedBlock.ReplaceAllString(readPage(t, path), "") }
	for _, path := range manualPages(t) {
		for _, m := range link.FindAllStringSubmatch(prose(path), -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if m[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(prose(target), -1), func(h []string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == m[2]
			}) {
				t.Errorf("%s: %s has no heading #%s", path, filepath.Base(target), m[2])
			}
		}
	}
}

func manualPages(t testing.TB) (paths []string) {
	for _, pattern := range []string{"README*.md", "docs/*.md", "docs/guides/*.md"} {
		found, _ := filepath.Glob(filepath.Join(sandbox.Repo(t), pattern))
		if len(found) == 0 {
			t.Fatalf("no page is named %s", pattern)
		}
		paths = append(paths, found...)
	}
	return paths
}

func readPage(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
