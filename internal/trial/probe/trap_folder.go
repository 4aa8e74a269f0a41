package probe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hookcap/internal/diagnose"
	"hookcap/internal/host"
)

// folderTrap runs a hook below the project's folder, as after the agent's cd. The
// folder is in the project, so that git finds the repository, and is new, so that
// what the hook writes there goes with it.
func folderTrap() Trap {
	return Trap{
		Name: "cwd", rule: "probe-cwd", diagnosable: true,
		legend: "run in a subfolder", when: "when the agent works in a subfolder",
		fix: `start each path that the hook uses at "$CLAUDE_PROJECT_DIR", or under Codex at "$(git rev-parse --show-toplevel)"`,
		severity: func(c cell) diagnose.Severity {
			// It may be the hook's policy to keep the agent's files inside its folder.
			aboutFile := firstString(c.before.Stdin.Data, pathFields[1:]...) != ""
			return warningUnless(c.mark == blocks && aboutFile && !c.after.broken())
		},
		set: func(s *stage) ([]attempt, error) {
			dir, err := s.tempDir(s.project)
			if err != nil {
				return nil, fmt.Errorf("no subfolder can be made: %w; probe a copy of the project that you can write to", err)
			}
			moved := s.plain().withPayload(replace(s.plain().payload(), "cwd", dir)).withEnv("PWD", dir)
			moved.Target.Dir = dir
			return []attempt{{trapped: moved}}, nil
		},
	}
}

var pathFields = []string{"cwd", "tool_input.file_path", "tool_input.notebook_path", "tool_input.path"}

// spaceTrap reaches the project through a link whose name has a space.
func spaceTrap() Trap {
	const elsewhere = "; probe a copy of the project in a folder with a space in its name"
	return Trap{
		Name: "space", rule: "probe-space", diagnosable: true, severity: warning,
		legend: "space in project path", when: "when the project's path has a space",
		fix:  `put double quotes around each variable that holds a path, as in "$CLAUDE_PROJECT_DIR"/guard.sh, in the script too`,
		void: "the hook decides otherwise through any symbolic link to the project" + elsewhere,
		set: func(s *stage) ([]attempt, error) {
			if strings.Contains(s.command().Text, "rev-parse") {
				return nil, errors.New("git sees through the link that gives the project a path with a space" + elsewhere)
			}
			dir, err := s.tempDir("")
			if err != nil {
				return nil, err
			}
			// Split at the space, the path is one name in dir and one in the hook's folder, where it is unused.
			stray := filepath.Base(dir)
			plain, spaced := filepath.Join(dir, "plain"), filepath.Join(dir, "my "+stray)
			s.scratch = append(s.scratch, filepath.Join(s.plain().Target.Dir, stray))
			for _, link := range []string{plain, spaced} {
				if err := os.Symlink(s.project, link); err != nil {
					return nil, fmt.Errorf("no link to the project can be made (%w)"+elsewhere, errors.Unwrap(err))
				}
			}
			control := s.through(plain)
			return []attempt{{s.through(spaced), &control}}, nil
		},
	}
}

// through returns the plain setup with the project at another path.
func (s *stage) through(link string) setup {
	move := func(path string) string {
		if rest, found := strings.CutPrefix(path, s.project); found && (rest == "" || os.IsPathSeparator(rest[0])) {
			return link + rest
		}
		return path
	}
	payload := s.plain().payload()
	for _, field := range pathFields {
		if host.Field(payload, field) != "" {
			payload = edit(payload, field, move)
		}
	}
	moved := s.plain().withPayload(payload)
	moved.Target.Dir = move(moved.Target.Dir)
	if name := s.host.ProjectDirVar; name != "" {
		moved = moved.withEnv(name, link)
	}
	if command := &moved.Target.Command; command.Text == "" {
		args := make([]string, len(command.Args))
		for i, arg := range command.Args {
			args[i] = move(arg)
		}
		command.Args = args
	}
	return moved.withEnv("PWD", moved.Target.Dir)
}
