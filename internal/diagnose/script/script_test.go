package script

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

func TestPayloadReads(t *testing.T) {
	for text, want := range map[string]string{
		"const {toolInput, cwd: dir, tool_input = {}} = JSON.parse(fs.readFileSync(0))": "toolInput cwd tool_input",
		"const d = JSON.parse(fs.readFileSync(0));\nconst {toolName} = d;":              "toolName",
		"const {command} = JSON.parse(fs.readFileSync(0)).tool_input":                   "tool_input",
		"const {rules} = JSON.parse(fs.readFileSync(path)); process.stdin":              "",
	} {
		var got []string
		for _, read := range (&Source{Language: JavaScript, Text: text}).PayloadReads() {
			got = append(got, read.Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s reads %v, want %q", text, got, want)
		}
	}
}

func TestFollow(t *testing.T) {
	box := sandbox.New(t)
	for name, text := range map[string]string{
		"hooks/run.sh":       "#!/bin/bash\nhere=$(cd \"$(dirname \"${BASH_SOURCE[0]}\")\" && pwd)\n. \"${0%/*}/lib.sh\"\nexec \"$PYTHON\" \"$here/$1\" \"$@\"\n",
		"hooks/lib.sh":       "for x in a; do sh \"$x\"; done\ncd \"$(git rev-parse --show-toplevel)\"\nnode tools/start.js check.js\nnpx -y some-guard\n",
		"hooks/guard.py":     "import json\nfrom lib.rules import check\n",
		"hooks/lib/rules.py": "pass\n",
		"tools/start.js":     "require('./util')\n",
		"tools/util.js":      "require('./start')\n",
		"tools/check.js":     "1\n",
	} {
		box.Write(name, text)
	}
	root := filepath.ToSlash(box.Project)
	s := Setting{Disk: &Disk{}, Dir: box.Home, Vars: func(name string) (string, bool) { return root, name == "ROOT" || name == RepositoryRoot }}
	p := s.Follow(ReadPOSIX(`"${ROOT:-.}"/hooks/run.sh guard.py`, s.Vars))
	var read []string
	for _, src := range p.Sources[1:] {
		read = append(read, filepath.Base(src.Path))
	}
	slices.Sort(read)
	if got, want := fmt.Sprint(read, p.Unread), `[check.js guard.py lib.sh rules.py run.sh start.js util.js] ["$x" some-guard]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
