//go:build linux

package cli_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/agent/codex"
	"hookcap/internal/environ"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// A ruleCase is one project in a file of testdata/rules.
type ruleCase struct {
	Host, Project, Needs    string
	Event, Matcher, Command string
	Entry                   string // more fields of the hook's entry
	Settings                string // the whole file, in place of the fields above
	Script, As              string // a script that is the hook, and its name
	After                   string // follows the script in the command
	Files                   map[string]string
	Setup                   string // a shell command that is run in the project first
	Trust                   string // "project", "hook", or the way in which the hook's trust is off

	Below  string // the subfolder in which doctor is run
	Beside string // the command of a second hook in the same group

	Why  bool   // hookcap why examines it, in place of doctor
	Says string // a part of what doctor prints

	// Runs is how often the hook is really run, through hookcap wrap.
	Runs         int
	Dir          string
	Env          []string
	Text, Before string // the tool's command, and what precedes the payload
	Tool         string // Bash by default
	Input, More  string // the tool's input in place of Text, and more members of the payload; $P is the project
	Earlier      string // the command of one call before the others
	// Transcript is what the file "transcript.jsonl" holds during the call, and Later what is added to it.
	Transcript, Later string
	Continuing        bool
	Padding           int  // lengthens the payload
	StdinOpen         bool // the agent does not end stdin
	Stopped           bool // by SIGTERM, once the hook has made the file "started"

	// Windows describes a call on Japanese Windows, written as an export.
	Windows *struct {
		Shell, Stderr          string
		Release                string // of the agent, which then builds the shell's arguments
		Exit                   int
		Interrupted, StdinOpen bool
		Unread                 int64
		Took                   time.Duration
	}
}

// build sets the case up, and returns doctor's FILE argument, if it needs one.
func (c ruleCase) build(t *testing.T, box *sandbox.Box) []string {
	t.Helper()
	h, err := agents.Named(cmp.Or(c.Host, "claude"))
	configs.Must(t, err)
	c.Event = cmp.Or(c.Event, "PreToolUse")
	if c.Needs != "" {
		sandbox.Need(t, c.Needs)
	}
	box.Project = filepath.Join(box.Project, c.Project)
	box.Write(filepath.Join(c.Dir, ".keep"), "")
	box.Write(".git/HEAD", "")
	for name, content := range c.Files {
		if path := box.Write(name, content); strings.HasPrefix(name, "bin/") {
			configs.Must(t, os.Chmod(path, 0o755))
			c.Env = append(c.Env, "PATH="+filepath.Dir(path)+":"+environ.Get(box.Env, "PATH"))
		}
	}
	if c.Script != "" {
		name := cmp.Or(c.As, "h.sh")
		if c.Command = `"$CLAUDE_PROJECT_DIR"/` + name; h.Facts().QuotesProject {
			c.Command = `"${CLAUDE_PROJECT_DIR}"/` + name
		}
		if err := os.Chmod(box.Write(name, c.Script), 0o755); err != nil {
			t.Fatal(err)
		}
		c.Command = map[string]string{".py": "python3 ", ".js": "node ", ".mjs": "node "}[filepath.Ext(name)] + c.Command + c.After
	}
	if c.Setup != "" {
		box.Run(box.Command("/bin/sh", "-ec", c.Setup)).Want(t, 0)
	}
	if c.Transcript != "" {
		c.More += `,"transcript_path":"$P/transcript.jsonl"`
		box.Write("transcript.jsonl", c.Transcript)
		defer box.Write("transcript.jsonl", c.Transcript+c.Later)
	}
	payload := c.payload(box, cmp.Or(c.Text, "ls"))
	if c.Windows != nil {
		return []string{c.export(t, box, h, payload)}
	}
	c.configure(t, box, h)
	if c.Earlier != "" {
		c.run(t, box, h, c.payload(box, c.Earlier))
	}
	for range c.Runs {
		if c.run(t, box, h, payload); c.Beside != "" {
			other := c
			other.Command = c.Beside
			other.run(t, box, h, payload)
		}
	}
	box.Write(filepath.Join(c.Below, ".keep"), "")
	box.Project = filepath.Join(box.Project, c.Below)
	return nil
}

func (c ruleCase) payload(box *sandbox.Box, command string) string {
	input := cmp.Or(c.Input, fmt.Sprintf(`{"command":%q}`, command+strings.Repeat(" ", c.Padding)))
	if c.Beside != "" {
		c.More += `,"tool_use_id":"t"` // which groups the calls, however slow the machine is
	}
	return c.Before + strings.ReplaceAll(fmt.Sprintf(`{"session_id":"s","hook_event_name":%q,"stop_hook_active":%t,"tool_name":%q,"tool_input":%s%s}`,
		c.Event, c.Continuing, cmp.Or(c.Tool, "Bash"), input, c.More), "$P", box.Project) + "\n"
}

// command returns hookcap's arguments for the case, once it is set up.
func (c ruleCase) command(t *testing.T, box *sandbox.Box) []string {
	if c.Why {
		return append([]string{"why"}, c.build(t, box)...)
	}
	return append([]string{"doctor"}, c.build(t, box)...)
}

func (c ruleCase) configure(t *testing.T, box *sandbox.Box, h agent.Agent) {
	t.Helper()
	if c.Settings == "" {
		entry := strings.TrimSuffix(fmt.Sprintf(`"type": "command", "command": %q, %s`, c.Command, c.Entry), ", ")
		if c.Beside != "" {
			entry += fmt.Sprintf(`}, {"type": "command", "command": %q`, c.Beside)
		}
		c.Settings = fmt.Sprintf(`{"hooks": {%q: [{"matcher": %q, "hooks": [{%s}]}]}}`, c.Event, c.Matcher, entry)
	}
	if h != codex.Agent {
		box.Write(filepath.Join(h.Facts().Folder, h.Facts().SettingsFile), c.Settings)
		return
	}
	source, group, trusted := box.Write(".codex/hooks.json", c.Settings), 0, c.Settings
	switch c.Trust {
	case "":
		return
	case "changed":
		trusted = strings.Replace(trusted, strconv.Quote(c.Command), `"false"`, 1)
	case "moved":
		group++
	case "link":
		link := filepath.Join(box.Home, "link")
		if err := os.Symlink(box.Project, link); err != nil {
			t.Fatal(err)
		}
		source = filepath.Join(link, ".codex", "hooks.json")
	case "case":
		source = strings.ToUpper(source)
	}
	config := fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", box.Project)
	if c.Trust != "project" {
		hook := settings.Parse(h.Interpret, "hooks.json", settings.Project, []byte(trusted)).Hooks[0]
		hook.File.Path, hook.Group = source, group
		key, hash := codex.Trust(hook)
		config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, hash)
	}
	box.Write(filepath.Join(box.Home, ".codex", "config.toml"), config)
}

// run gives the hook a socket for stderr where its host does.
func (c ruleCase) run(t *testing.T, box *sandbox.Box, h agent.Agent, payload string) {
	t.Helper()
	cmd := box.Command(sandbox.Binary(t), "wrap", "--host", h.Facts().Name, "-c", c.Command)
	cmd.Dir, cmd.Stdin = filepath.Join(box.Project, c.Dir), strings.NewReader(payload)
	cmd.Env = append(cmd.Env, c.Env...)
	if h.Facts().Sockets {
		cmd.Env = append(cmd.Env, h.Facts().ProjectDirVar+"="+box.Project)
		pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
		if err != nil {
			t.Fatal(err)
		}
		theirs, ours := os.NewFile(uintptr(pair[0]), "stderr"), os.NewFile(uintptr(pair[1]), "stderr")
		defer theirs.Close()
		defer ours.Close()
		cmd.Stderr = theirs
	} else {
		cmd.Stderr = new(bytes.Buffer)
	}
	if c.StdinOpen {
		cmd.Stdin = nil
		stdin, err := cmd.StdinPipe()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := fmt.Fprint(stdin, payload); err != nil {
			t.Fatal(err)
		}
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); c.Stopped; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(cmd.Dir, "started")); err == nil || time.Now().After(deadline) {
			_ = cmd.Process.Signal(syscall.SIGTERM) // the finding shows whether it arrived
			break
		}
	}
	_ = cmd.Wait() // these hooks fail on purpose
}

func (c ruleCase) export(t *testing.T, box *sandbox.Box, h agent.Agent, payload string) string {
	t.Helper()
	w := c.Windows
	stderr, err := japanese.ShiftJIS.NewEncoder().String(strings.ReplaceAll(w.Stderr, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	call := &capture.Call{
		ID: "0123456789abcdef", Time: time.Now(), Host: h.Facts().Name,
		Command: capture.Command{Text: c.Command, Args: []string{cmp.Or(w.Shell, `C:\Git\bin\bash.exe`), "-c", c.Command}},
		Context: capture.Context{OS: "windows", CodePage: 932, ConsoleCodePage: 932, Dir: `C:\p`, Project: `C:\p`},
		Hook:    &capture.Definition{File: `C:\p\settings.json`, Line: 1, Event: c.Event, Timeout: 10 * time.Second},
		Stdin:   capture.Stream{Data: []byte(payload + strings.Repeat(" ", int(w.Unread))), Size: int64(len(payload)) + w.Unread},
		Stderr:  capture.Stream{Data: []byte(stderr), Size: int64(len(stderr))},
		Result:  capture.Result{Status: capture.Exited, ExitCode: w.Exit, Duration: w.Took, StdinClosed: !w.StdinOpen, StdinUnread: w.Unread},
	}
	if call.Context.HostVersion = w.Release; w.Release != "" {
		call.Command.Args = append([]string{w.Shell}, h.Argv(shell.PowerShell, c.Command, h.Facts().As(w.Release)...)[1:]...)
	}
	if w.Interrupted {
		call.Result.Interrupted, call.Result.Duration = "SIGTERM", call.Hook.Timeout
	}
	var log bytes.Buffer
	if err := capture.NewWriter(&log).WriteCall(call); err != nil {
		t.Fatal(err)
	}
	box.Write("report.jsonl", log.String())
	return "report.jsonl"
}

func caseName(kind string, i int) string { return kind + strconv.Itoa(i+1) }
