package home_test

import (
	"os"
	"path/filepath"
	"testing"

	"hookcap/internal/home"
)

func TestFind(t *testing.T) {
	user, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"HOME", "USERPROFILE", "HOOKCAP_HOME"} {
		t.Setenv(name, user)
	}
	mkdir := func(dir string) {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, dir := range []string{".claude", ".git", "repo/.git", "repo/src/deep", "repo/app/.claude", "repo/app/lib", "plain/.codex", "plain/sub", "bare/sub", "captured/sub"} {
		mkdir(filepath.Join(user, dir))
	}
	captured, _ := home.Find(filepath.Join(user, "captured"), []string{".claude", ".codex"})
	mkdir(captured.State)

	logs := map[string]string{}
	for _, test := range []struct{ start, dir, root string }{
		{"repo/src/deep", "repo", "repo"},
		{"repo/app/lib", "repo/app", "repo"},
		{"plain/sub", "plain", "plain"},
		{"bare/sub", "bare/sub", "bare/sub"}, // the home's own settings and repository do not count
		{"captured/sub", "captured", "captured"},
		{".", ".", "."},
	} {
		got, err := home.Find(filepath.Join(user, test.start), []string{".claude", ".codex"})
		if err != nil || got.Dir != filepath.Join(user, test.dir) || got.Root != filepath.Join(user, test.root) {
			t.Errorf("from %s: %+v, %v", test.start, got, err)
		}
		if root, taken := logs[got.Log()]; taken && root != test.root {
			t.Errorf("%s and %s share a log", root, test.root)
		}
		logs[got.Log()] = test.root
	}
	if len(logs) != 5 {
		t.Errorf("%d logs for 5 projects", len(logs))
	}
}
