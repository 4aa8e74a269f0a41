//go:build linux

package cli_test

import (
	"strings"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

func TestProbeSaysNotStartedOnce(t *testing.T) {
	t.Parallel()
	if printed := sandbox.New(t).Hookcap("probe", "--", "/no/such/hook").Stdout; strings.Count(printed, "not started") != 1 {
		t.Error(printed)
	}
}

func TestDoctorListAndProbeAgreeOnAccidents(t *testing.T) {
	t.Parallel()
	for command, accident := range map[string]bool{"python3 .claude/h.py": true, `bash -n "$CLAUDE_PROJECT_DIR"/deploy.sh || exit 2`: false} {
		box := sandbox.New(t)
		files := map[string]string{".claude/h.py": "", "deploy.sh": "if then"}
		ruleCase{Needs: "python3", Command: command, Files: files, Dir: "src", Runs: 1}.build(t, box)
		for _, args := range [][]string{{"doctor"}, {"list", "--failed"}, {"probe", "--yes", "--trap", "cwd"}} {
			if printed := box.Hookcap(args...).Stdout; strings.Contains(printed, "by accident") != accident {
				t.Errorf("%s of %s:\n%s", args, command, printed)
			}
		}
	}
}
