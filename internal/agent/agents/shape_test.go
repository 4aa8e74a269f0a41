package agents_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hookcap/internal/agent/agents"
	"hookcap/internal/testkit/sandbox"
)

// TestOnlyAgentsKnowAgents looks for what is particular to an agent in the strings of all
// other packages. Help, which gives examples, and the demo, which plays one agent, may name it.
func TestOnlyAgentsKnowAgents(t *testing.T) {
	particular := map[string]bool{}
	for _, a := range agents.All() {
		f := a.Facts()
		names := slices.Concat(f.Variables, []string{
			f.Name, f.Title, f.Folder, f.PluginFolder, f.HomeVar,
			f.Fields.Event, f.Fields.Session, f.Fields.Transcript, f.Fields.Continuing, f.Fields.Tool, f.Fields.CallID, f.Fields.Input, f.Fields.Command,
		}, f.Fields.Files)
		for _, event := range f.Events {
			names = append(names, event.Name)
		}
		for _, name := range names {
			particular[name] = name != ""
		}
	}
	root := sandbox.Repo(t, "internal")
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && slices.Contains([]string{"agent", "demo", "testkit"}, entry.Name()):
			return fs.SkipDir
		case err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go"):
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok {
				if text, _ := strconv.Unquote(literal.Value); particular[text] {
					t.Errorf("%s has %s; take it from the agent's Facts", path, literal.Value)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
