package probe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
	"hookcap/internal/trial"
)

// folderTrap runs a hook below the project's folder, as after the agent's cd. The
// folder is in the project, so that git finds the repository, and is new, so that
// what the hook writes there goes with it.
func folderTrap() Trap {
	return Trap{
		Name: "cwd", rule: "probe-cwd", diagnosable: true,
		Legend: "run in a subfolder", when: "when the agent works in a subfolder",
		fix: `start each path that the hook uses at "` + projectRoot + `"`,
		harmless: func(c Cell) bool {
			// It may be the hook's policy to keep the agent's files inside its folder.
			aboutFile := jsonstr.First(c.before.Stdin.Data, c.before.Payload.Fields.Files...) != ""
			return c.Mark == Blocks && aboutFile && !c.after.Broken
		},
		set: func(s *stage) ([]attempt, error) {
			if s.Host.Facts().StaysPut {
				return nil, nil
			}
			dir, err := s.tempDir(s.Project)
			if err != nil {
				return nil, phrase.Obstacle{Cause: "no subfolder can be made: " + err.Error(), Remedy: "probe a copy of the project that you can write to"}
			}
			return simply(trial.Payload(jsonstr.Set(s.payload, s.fields().Dir, dir)), trial.Folder(dir))
		},
	}
}

// projectRoot stands in a fix for the way in which the hook's agent lets it find the project.
const projectRoot = "$PROJECT"

// spaceTrap reaches the project through a link whose name has a space.
func spaceTrap() Trap {
	obstacle := func(cause string) phrase.Obstacle {
		return phrase.Obstacle{Cause: cause, Remedy: "probe a copy of the project in a folder with a space in its name"}
	}
	return Trap{
		Name: "space", rule: "probe-space", diagnosable: true,
		Legend: "space in project path", when: "when the project's path has a space",
		fix:  `put double quotes around each variable that holds a path, as in "` + projectRoot + `"/guard.sh, in the script too`,
		void: obstacle("the hook decides otherwise through any symbolic link to the project"),
		set: func(s *stage) ([]attempt, error) {
			if strings.Contains(s.command().Text, "rev-parse") {
				return nil, obstacle("git sees through the link that gives the project a path with a space")
			}
			dir, err := s.tempDir("")
			if err != nil {
				return nil, err
			}
			// A hook that splits the path at the space gets two names: one in dir, and a new one in its own folder. Both are removed afterwards.
			stray := filepath.Base(dir)
			plain, spaced := filepath.Join(dir, "plain"), filepath.Join(dir, "my "+stray)
			s.scratch = append(s.scratch, filepath.Join(s.base.Context.Dir, stray))
			for _, link := range []string{plain, spaced} {
				if err := os.Symlink(s.Project, link); err != nil {
					return nil, obstacle(fmt.Sprintf("no link to the project can be made (%v)", errors.Unwrap(err)))
				}
			}
			return []attempt{{s.through(spaced), s.through(plain)}}, nil
		},
	}
}

// through returns the conditions that put the project at another path.
func (s *stage) through(link string) conditions {
	move := func(path string) string {
		if rest, found := strings.CutPrefix(path, s.Project); found && (rest == "" || os.IsPathSeparator(rest[0])) {
			return link + rest
		}
		return path
	}
	payload, command := s.payload, s.base.Command
	for _, field := range append([]string{s.fields().Dir}, s.fields().Files...) {
		payload = jsonstr.Edit(payload, field, move)
	}
	if command.Text == "" {
		command.Args = slices.Clone(command.Args)
		for i, arg := range command.Args {
			command.Args[i] = move(arg)
		}
	}
	moved := conditions{trial.Payload(payload), trial.Command(command), trial.Folder(move(s.base.Context.Dir))}
	if name := s.Host.Facts().ProjectDirVar; name != "" {
		moved = append(moved, trial.Variable(name, link))
	}
	return moved
}
