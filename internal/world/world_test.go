//go:build unix

package world_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/capture"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/world"
)

func TestCommitIsGits(t *testing.T) {
	box, program := sandbox.New(t), sandbox.Need(t, "git")
	git := func(args ...string) string {
		return strings.TrimSpace(box.Run(box.Command(program, append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)).Want(t, 0).Stdout)
	}
	check := func(state, dir, want string) {
		t.Helper()
		if got := world.Observe(world.Scene{Dir: filepath.Join(box.Project, dir)}, "").Commit; got != want {
			t.Errorf("%s: got %q, want %q", state, got, want)
		}
	}
	git("init", "-q")
	check("no commit", ".", "")
	git("commit", "--allow-empty", "-qm", "one")
	check("a subfolder", ".claude", git("rev-parse", "HEAD"))
	git("worktree", "add", "-q", "../side")
	git("-C", "../side", "commit", "--allow-empty", "-qm", "two")
	git("pack-refs", "--all")
	check("packed", ".", git("rev-parse", "HEAD"))
	check("a worktree", "../side", git("rev-parse", "side"))
	git("checkout", "-q", "--detach", "side")
	check("detached", ".", git("rev-parse", "side"))
}

func TestScriptsOfACommand(t *testing.T) {
	box := sandbox.New(t)
	box.Write(".git/HEAD", "")
	box.Write("my hooks/guard.py", "")
	box.Write("check", "#!/usr/bin/env sh\n")
	box.Write("out.log", "")
	box.Write(filepath.Join(box.Home, "own.sh"), "")
	if err := syscall.Mkfifo(filepath.Join(box.Project, "pipe.sh"), 0o600); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		`sh "$DIR/my hooks/guard.py" >>./out.log`:                       "sh guard.py",
		`A=b cat ${ABSENT:-.}/'my hooks'/guard.py|./check`:              "cat guard.py check",
		`"$(git rev-parse --show-toplevel)/check"`:                      "sh check",
		`sh ~/own.sh absent.sh pipe.sh; sh "${env:DIR}/../home/own.sh"`: "sh own.sh pipe.sh",
	} {
		w := world.Observe(world.Scene{Command: capture.Command{Text: text}, Dir: box.Project, Env: append(box.Env, "DIR="+box.Project)}, "")
		got := filepath.Base(w.Interpreter.Path)
		for _, script := range w.Scripts {
			got += " " + filepath.Base(script.Path)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSumsDependOnTheLogsKey(t *testing.T) {
	dir, env, names := t.TempDir(), []string{"A=hunter2", "B=x", "C=y", "D=z"}, []string{"A", "B", "C", "D"}
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	sums := world.MakeKey(a).Sums(env, names)
	if len(sums) != 16 || sums != world.KeyOf(a).Sums(env, names) || sums == world.MakeKey(b).Sums(env, names) {
		t.Errorf("the sums are %q", sums)
	}
	if info, err := os.Stat(a + ".key"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the key: %v, %v", info, err)
	}
}

func TestMoves(t *testing.T) {
	unix := world.Moves{}.Add("/home/ann", "/u/bob").Add("/home/ann/shop", "/srv/it's $x")
	windows := world.Moves{}.Add(`C:\work\shop`, "/p")
	for _, c := range [][2]string{
		{unix.Path("/home/ann/shop/a:/home/ann/b:/home/anna:/x/home/ann"), "/srv/it's $x/a:/u/bob/b:/home/anna:/x/home/ann"},
		{string(unix.JSON([]byte(`{"a":"cd\n/home/ann/shop-old\u00e9"}`))), `{"a":"cd\n/srv/it's $x-old\u00e9"}`},
		{string(windows.JSON([]byte(`["C:\\work\\shop\\a b\\c\n\\","type c:\\work\\shop\\a b\\c"]`))), `["/p/a b/c\n\\","type /p/a b\\c"]`},
		{windows.Shell(`a /c/work/shop/x "C:\work\shop\y"`, false), `a /p/x "/p/y"`},
		{string(world.Moves{}.Add("/a/b", "/a").Back().Text([]byte("/a/b/c /a/c"))), "/a/b/c /a/b/c"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	box := sandbox.New(t)
	line := unix.Shell(`printf '%s\n' /home/ann/shop/a "/home/ann/shop/a" '/home/ann/shop/a'`, false)
	if got := box.Run(box.Command("/bin/sh", "-c", line)).Stdout; got != strings.Repeat("/srv/it's $x/a\n", 3) {
		t.Errorf("%s prints %q", line, got)
	}
}

func FuzzMoves(f *testing.F) {
	f.Add([]byte(`{"a":"C:\\w\\s\\a\u00e9\\\"","b":"/h/a"}`), `/x "y\`)
	f.Fuzz(func(t *testing.T, text []byte, to string) {
		moves, before := world.Moves{}.Add(`C:\w\s`, to).Add("/h/a", to), slices.Clone(text)
		if got := moves.JSON(text); jsontext.Value(text).IsValid() && !jsontext.Value(got).IsValid(jsontext.AllowDuplicateNames(true)) {
			t.Errorf("%q became %q", text, got)
		}
		moves.Shell(string(text), len(to)%2 == 0)
		world.Observe(world.Scene{Command: capture.Command{Text: string(text)}, Dir: "/absent"}, "")
		if stayed := (world.Moves{}).Add(`C:\w\s`, `C:\w\s`).JSON(text); !bytes.Equal(text, before) || !bytes.Equal(stayed, text) {
			t.Errorf("%q was changed to %q and %q", before, text, stayed)
		}
	})
}
