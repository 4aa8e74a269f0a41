package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/replay"
)

// A stage is the scratch project and home. After the first failure its methods do nothing.
type stage struct {
	ctx context.Context
	out *term.Printer
	err error

	agent               agent.Prefixer
	self, root, project string
	settingsFile, dir   string // the second is the agent's folder, in the project
	env                 []string
	settings            string
	toolCalls           int
}

func newStage(ctx context.Context, out *term.Printer) (s *stage, err error) {
	s = &stage{ctx: ctx, out: out, agent: agents.Default().(agent.Prefixer)}
	_, local := s.agent.Prefix()
	s.settingsFile = filepath.Join(s.agent.Facts().Folder, local)
	if s.self, err = os.Executable(); err != nil {
		return nil, err
	}
	if s.root, err = os.MkdirTemp("", "hookcap-demo-"); err != nil {
		return nil, err
	}
	s.project = filepath.Join(s.root, "project")
	// None of the user's own settings, hooks or keys take part.
	for _, name := range []string{"HOME", "USERPROFILE", "HOOKCAP_HOME", "HOOKCAP_MANAGED_DIR"} {
		s.env = append(s.env, name+"="+filepath.Join(s.root, "home"))
	}
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "TMPDIR", "TMP", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TERM", "NO_COLOR"} {
		if value, set := os.LookupEnv(name); set {
			s.env = append(s.env, name+"="+value)
		}
	}
	s.configure(s.self, "demo", GuardArg)
	return s, nil
}

// configure makes a program the project's one hook.
func (s *stage) configure(program string, args ...string) {
	handler := struct {
		Type    string   `json:"type"`
		Command string   `json:"command"`
		Args    []string `json:"args,omitempty"`
	}{Type: "command", Command: shell.Join(append([]string{program}, args...)...)}
	if runtime.GOOS == "windows" {
		handler.Command, handler.Args = program, args // needs no shell
	}
	entry, err := json.Marshal(handler)
	s.err, s.settings = cmp.Or(s.err, err), fmt.Sprintf(`{"hooks":{%q:[{"matcher":"Bash|Write","hooks":[%s]}]}}`+"\n", s.agent.Facts().Events[0].Name, entry)
	s.write(s.settingsFile, s.settings)
}

// cd moves the agent, and so its hooks.
func (s *stage) cd(dir string) {
	s.dir, s.err = dir, cmp.Or(s.err, os.MkdirAll(filepath.Join(s.project, dir), 0o700))
}

// quietly runs a command whose output the demo has shown before.
func (s *stage) quietly(args ...string) {
	if s.err == nil {
		s.err = s.command(args...).Run()
	}
}

func (s *stage) write(name, content string) {
	path := filepath.Join(s.project, name)
	s.err = cmp.Or(s.err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}

func (s *stage) tell(text string) {
	if s.err == nil {
		s.out.Linef("\n%s", s.out.Paint(term.Bold, "## "+text))
	}
}

func (s *stage) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, s.self, args...)
	cmd.Dir, cmd.Env = s.project, s.env
	return cmd
}

// hookcap shows a command and runs it.
func (s *stage) hookcap(want int, args ...string) {
	if s.err != nil {
		return
	}
	s.out.Linef("\n%s", s.out.Paint(term.Dim, "$ hookcap "+shell.Join(args...)))
	cmd := s.command(args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stdout
	if s.err = cmp.Or(s.out.Flush(), cmd.Run()); cmd.ProcessState != nil {
		s.expect("hookcap "+args[0], cmd.ProcessState.ExitCode(), want)
	}
}

func (s *stage) expect(what string, got, want int) {
	if s.err = nil; got != want {
		s.err = fmt.Errorf("the demo went wrong: %s exited %d, not %d", what, got, want)
	}
}

// toolCall runs the hook as the agent would, by what the settings file says now.
func (s *stage) toolCall(tool, field, value string, want int) {
	if s.err != nil {
		return
	}
	facts := s.agent.Facts()
	variable, _ := s.agent.Prefix()
	file := settings.Read(s.agent.Interpret, filepath.Join(s.project, s.settingsFile), settings.Local)
	if file == nil || len(file.Hooks) != 1 {
		s.err = errors.New("the demo went wrong: its hook is gone from the settings")
		return
	}
	entry, env := file.Hooks[0].OnDisk, environ.Set(s.env, facts.ProjectDirVar, s.project)
	argv := append([]string{entry.Command}, entry.Args...)
	if entry.Args == nil { // capture is on, so the prefix is set
		argv = s.agent.Argv("", s.agent.Prefixed(file.Env[variable], entry.Command))
	}
	s.toolCalls++
	quoted, _ := json.Marshal(value)
	f := facts.Fields
	payload := fmt.Appendf(nil, `{%q:%q,%q:%q,%q:{%q:%s},%q:"toolu_%d"}`+"\n", f.Event, facts.Events[0].Name, f.Tool, tool, f.Input, field, quoted, f.CallID, s.toolCalls)
	ran, err := replay.Run(s.ctx, history.FromPayload("", payload), replay.Target{Command: capture.Command{Args: argv}, Dir: filepath.Join(s.project, s.dir), Env: env})
	if s.err = err; err == nil {
		s.out.Linef("   %-5s  %s", tool, phrase.Line(value))
		s.expect("the guard", ran.Result.ExitCode, want)
	}
}

func (s *stage) checkRestored() {
	if now, _ := os.ReadFile(filepath.Join(s.project, s.settingsFile)); s.err == nil && string(now) != s.settings {
		s.err = errors.New("the demo went wrong: the settings were not restored")
	}
}

// page writes the page outside the scratch folder.
func (s *stage) page() {
	if s.err != nil {
		return
	}
	var file *os.File
	if file, s.err = os.CreateTemp("", "hookcap-demo-*.html"); s.err == nil {
		s.err = file.Close()
		s.hookcap(0, "view", "--codepage", "cp932", "-o", file.Name())
	}
}

func (s *stage) lastID() string {
	row, err := s.command("list", "--last", "1", "--json").Output()
	s.err = cmp.Or(s.err, err)
	return gjson.GetBytes(row, "id").String()
}

// findPython returns the name of a Python that has the fault, and puts it first on the stage's PATH.
func (s *stage) findPython() string {
	// A version manager's shim needs the real home, so ask it where Python is.
	const script = `import sys; (3, 7) <= sys.version_info < (3, 15) and sys.stdout.buffer.write(sys.executable.encode())`
	for _, name := range []string{"python3", "python"} {
		if path, err := exec.CommandContext(s.ctx, name, "-c", script).Output(); err == nil && len(path) > 0 {
			dir, name := filepath.Split(string(path))
			s.env = environ.Set(s.env, "PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
			return strings.TrimSuffix(name, ".exe")
		}
	}
	return ""
}
