// The goldens hold Linux's paths and wording. On Windows the tests in internal/cli stand in.
//go:build linux

package main_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hookcap/internal/testkit/sandbox"
)

var update = flag.Bool("update", false, "rewrite each script's want file, and the manual's stale examples, from real output")

func TestMain(m *testing.M) {
	sandbox.Overlap()
	sandbox.Main(m)
}

// TestScripts runs the real binary through each script in testdata/script.
//
// A script starts in a scratch project that holds its files. A file named ~/NAME
// goes to the scratch home, and one that starts with #! is executable. $ROOT is the
// folder above both, in files too, and $REPO is this repository. Scripts have these
// commands besides testscript's own:
//
//	$ LINE            run a line with sh; it must exit 0
//	exits N LINE      the same, but it must exit N
//	need PROGRAM...   skip without these programs, or fail in CI
//	live              from here on, mask ids, times and durations
//	mask REGEXP TEXT  from here on, mask something else
//
// Each line and its whole output go to the file $TERMINAL, which the script compares
// with its file "want" at the end. There, lines from stderr start with "!".
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, params("testdata/script"))
}

func params(dir string) testscript.Params {
	return testscript.Params{
		Dir:                dir,
		UpdateScripts:      *update,
		RequireUniqueNames: true,
		Setup:              setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"$":     command(func(s *session, ts *testscript.TestScript, args []string) { s.run(ts, 0, args) }),
			"exits": command((*session).exits),
			"need":  command((*session).need),
			"live":  command((*session).live),
			"mask":  command((*session).mask),
		},
	}
}

// A session is the state of one script.
type session struct {
	t        testing.TB
	masks    []mask
	ids      map[string]int // nil until the script goes live
	terminal strings.Builder
	page     *page // for a script of the manual
}

type sessionKey struct{}

func command(do func(*session, *testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf(`this command cannot be negated; name the status with "exits"`)
		}
		do(ts.Value(sessionKey{}).(*session), ts, args)
	}
}

func setUp(env *testscript.Env) error {
	t := env.T().(testing.TB)
	box, binary, repo := sandbox.New(t), sandbox.Binary(t), sandbox.Repo(t)
	root := filepath.Dir(box.Project)
	env.Cd = box.Project
	env.Vars = append([]string{"WORK=" + env.WorkDir}, box.Env...)
	env.Vars = append(env.Vars, "PATH="+filepath.Dir(binary)+":"+sandbox.Path(), "TZ=UTC",
		"ROOT="+root, "REPO="+repo, "TERMINAL="+filepath.Join(env.WorkDir, "terminal"))
	env.Values[sessionKey{}] = &session{t: t, masks: append([]mask{
		literal(root, "$ROOT"), literal(filepath.Dir(binary), "$BIN"), literal(repo+"/testdata", "$REPO/testdata"),
	}, usualMasks...)}
	env.Defer(func() { wantNoLitter(t, root) })

	files := os.DirFS(env.WorkDir)
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "want" {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			name = filepath.Join(box.Home, rest)
		}
		box.Write(name, strings.ReplaceAll(string(content), "$ROOT", root))
		return err
	})
}

var litter = regexp.MustCompile(`^\.?hookcap-.*\d|^__pycache__$`)

// wantNoLitter checks that commands have removed their temporary files, and kept Python from caching.
func wantNoLitter(t testing.TB, root string) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && litter.MatchString(entry.Name()) {
			t.Errorf("%s was left behind", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func (s *session) exits(ts *testscript.TestScript, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: exits N LINE")
	}
	status, err := strconv.Atoi(args[0])
	ts.Check(err)
	s.run(ts, status, args[1:])
}

func (s *session) run(ts *testscript.TestScript, want int, args []string) {
	line := shellLine(args)
	execute(ts, line, want)
	fmt.Fprintf(&s.terminal, "$ %s\n", s.stable(line))
	s.print("", ts.ReadFile("stdout"))
	s.print("! ", ts.ReadFile("stderr"))
	if want != 0 {
		fmt.Fprintf(&s.terminal, "[exit %d]\n", want)
	}
	s.terminal.WriteString("\n")
	ts.Check(os.WriteFile(ts.Getenv("TERMINAL"), []byte(strings.TrimSuffix(s.terminal.String(), "\n")), 0o600))
}

// execute runs a line with sh, and ends the script unless it exits with the wanted status.
func execute(ts *testscript.TestScript, line string, want int) {
	status, err := 0, ts.Exec("/bin/sh", "-c", line)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if status != want {
		ts.Fatalf("%s: exit status %d, want %d", line, status, want)
	}
}

func (s *session) print(prefix, output string) {
	for line := range strings.Lines(s.stable(output)) {
		if !strings.HasSuffix(line, "\n") {
			line += "[no newline]\n"
		}
		s.terminal.WriteString(prefix + line)
	}
}

// Redirections, pipes and globs are left for sh to interpret.
var bareWord = regexp.MustCompile(`^[\w./:=,@%+*<>|&-]+$`)

// shellLine puts back the quotes that testscript has taken off.
func shellLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; !bareWord.MatchString(arg) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// need takes "dash" to mean that sh must be dash, for a golden that quotes its messages.
func (s *session) need(_ *testscript.TestScript, programs []string) {
	for _, program := range programs {
		if program != "dash" {
			sandbox.Need(s.t, program)
		} else if sh, _ := filepath.EvalSymlinks("/bin/sh"); filepath.Base(sh) != program {
			sandbox.Skip(s.t, "this test needs /bin/sh to be dash")
		}
	}
}
