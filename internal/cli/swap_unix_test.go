//go:build unix

package cli_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"

	"hookcap/internal/agent/claude"
	"hookcap/internal/testkit/sandbox"
)

const (
	swapPayload  = `{"session_id":"s","hook_event_name":"PreToolUse","tool_name":"Bash"}` + "\n"
	swapToolTail = " && pwd -P >| /dev/null # claude-1-cwd"
)

func swapPrefix(box *sandbox.Box) string {
	return gjson.Get(box.Read(swapLocal), "env.CLAUDE_CODE_SHELL_PREFIX").String()
}

// swapThrough runs a command as the host does under a prefix, which may be "".
func swapThrough(box *sandbox.Box, sh, prefix, command string) sandbox.Result {
	cmd := box.Command(sh, "-c", command)
	if prefix != "" {
		cmd = box.Command(sh, "-c", claude.Agent.Prefixed(prefix, command))
		cmd.Env = append(cmd.Env, "CLAUDE_CODE_SHELL_PREFIX="+prefix)
	}
	cmd.Stdin = strings.NewReader(swapPayload)
	return box.Run(cmd)
}

// swapCopyBinary returns a hookcap that the test may damage.
func swapCopyBinary(t *testing.T, box *sandbox.Box, path string) string {
	path = box.Write(filepath.Join(box.Home, path), box.Read(sandbox.Binary(t)))
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func swapLogSize(t *testing.T, box *sandbox.Box) string { return swapStatus(t, box, "log_bytes") }

func TestShimIsInvisible(t *testing.T) {
	t.Parallel()
	bash := sandbox.Need(t, "bash")
	for _, name := range []string{"plain", "chained", "chained with arguments", "odd variables", "odd variables in the settings", "odd variables of an MCP server"} {
		t.Run(name, func(t *testing.T) {
			box := sandbox.New(t)
			box.Env = append(box.Env, "SHELL="+bash, "SHLVL=1", `HOOKCAP_HOME=`+filepath.Join(box.Home, `it's "a" $dir 表`))
			earlier := box.Write("my box", "#!/bin/sh\necho \"boxed $#\"; for last; do :; done; exec bash -c \"$last\"\n")
			switch name {
			case "chained with arguments":
				earlier += " -x $HOME"
			case "odd variables in the settings":
				earlier = ""
				box.Write(".claude/settings.json", `{"env": {"A": "\"}", "a.b": "1"}}`)
			case "odd variables of an MCP server":
				earlier = ""
				box.Write(".mcp.json", `{"mcpServers": {"m": {"command": "m", "env": {"a.b": "1"}}}}`)
			case "odd variables":
				box.Env = append(box.Env, "a.b=1", "BASH_FUNC_f%%=() { :; }")
				fallthrough
			case "plain":
				earlier = ""
			}
			if earlier != "" {
				box.Write(swapUserFile(box), `{"env":{"CLAUDE_CODE_SHELL_PREFIX":"`+earlier+`"}}`)
			}
			box.Hookcap("on").Want(t, 0, earlier)
			if strings.HasPrefix(name, "odd") { // the agent sets it, so `on` may not have seen it
				box.Env = append(box.Env, "a.b=1")
			}
			shim := swapPrefix(box)
			same := func(sh, command string) {
				t.Helper()
				if got, want := swapThrough(box, sh, shim, command), swapThrough(box, sh, earlier, command); got != want {
					t.Errorf("%s: got %+v, bare %+v", command, got, want)
				}
			}
			const look = `cat; echo "$0 $#"; env | grep -v '^_=' | sort; echo no >&2; `
			same(bash, look+`[[ a == a ]]`+swapToolTail)
			if size := swapLogSize(t, box); size != "0" {
				t.Errorf("a Bash call was recorded: %s bytes", size)
			}
			same("/bin/sh", look+"exit 2")
			size := swapLogSize(t, box)
			box.Hookcap("off").Want(t, 0)
			same("/bin/sh", look+"exit 2")
			if after := swapLogSize(t, box); size == "0" || after != size {
				t.Errorf("the log has %s bytes with capture on, and %s after a call with it off", size, after)
			}
		})
	}
}

func TestShimRunsTheHookWithoutHookcap(t *testing.T) {
	t.Parallel()
	for how, damage := range map[string]func(string) error{
		"deleted":        os.Remove,
		"empty":          func(path string) error { return os.Truncate(path, 0) },
		"not executable": func(path string) error { return os.Chmod(path, 0o644) },
	} {
		box := sandbox.New(t)
		box.Write(swapLocal, swapHooks(swapShell, swapExec))
		binary := swapCopyBinary(t, box, "bin/hookcap")
		box.Run(box.Command(binary, "on")).Want(t, 0)
		if err := damage(binary); err != nil {
			t.Fatal(err)
		}
		if got := swapThrough(box, "/bin/sh", swapPrefix(box), "cat; exit 2"); got != (sandbox.Result{Stdout: swapPayload, Code: 2}) {
			t.Errorf("with hookcap %s: %+v", how, got)
		}
		box.Hookcap("status").Want(t, 0, "no longer at")
		box.Hookcap("doctor").Want(t, 1, "error[broken-swap]", "no longer at")
		box.Hookcap("on").Want(t, 0)
		if got := swapStatus(t, box, "hooks.#.captured"); got != "[true,true]" {
			t.Errorf("after another on: %s", got)
		}
	}
}

func TestOnOutlivesGoRun(t *testing.T) {
	t.Parallel()
	for _, dir := range []string{"go-build123/b001/exe", "cache/ab/" + strings.Repeat("ab", 32) + "-d"} {
		box := sandbox.New(t)
		binary := swapCopyBinary(t, box, dir+"/hookcap")
		box.Run(box.Command(binary, "on")).Want(t, 0)
		if err := os.Remove(binary); err != nil {
			t.Fatal(err)
		}
		swapThrough(box, "/bin/sh", swapPrefix(box), "cat").Want(t, 0)
		if swapLogSize(t, box) == "0" {
			t.Errorf("%s: nothing was captured", dir)
		}
	}
}

func TestSwapFollowsLinksAndKeepsModes(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	target := box.Write("dotfiles/local.json", "{}")
	link := filepath.Join(box.Project, swapLocal)
	if os.Chmod(target, 0o440) != nil || os.Symlink("../dotfiles/local.json", link) != nil {
		t.Fatal("cannot prepare the link")
	}
	for _, command := range []string{"on", "off"} {
		box.Hookcap(command).Want(t, 0)
		_, linkErr := os.Readlink(link)
		if info, err := os.Stat(target); linkErr != nil || err != nil || info.Mode() != 0o440 || (box.Read(target) == "{}") != (command == "off") {
			t.Errorf("after %s: %v, %v, %v, %s", command, linkErr, err, info, box.Read(target))
		}
	}
}

func TestOnAsksAtATerminal(t *testing.T) {
	t.Parallel()
	git := sandbox.Need(t, "git")
	for answer, wrapped := range map[string]bool{"y\n": true, "\n": false} {
		box := sandbox.New(t)
		box.Write(swapProject, swapHooks(swapExec))
		box.Run(box.Command(git, "init")).Want(t, 0)
		box.Run(box.Command(git, "add", ".")).Want(t, 0)
		keyboard, terminal, err := pty.Open()
		if err != nil {
			sandbox.Skip(t, "this test needs a terminal: "+err.Error())
		}
		_, _ = io.WriteString(keyboard, answer)
		cmd := box.Command(sandbox.Binary(t), "on")
		cmd.Stdin = terminal
		result := box.Run(cmd).Want(t, 0, "settings.json (tracked by git)")
		_, _ = keyboard.Close(), terminal.Close()
		if strings.Contains(box.Read(swapProject), "wrap") != wrapped || strings.Contains(result.Stderr, "git tracks") != wrapped {
			t.Errorf("after %q: %s\n%s", answer, box.Read(swapProject), result.Stderr)
		}
	}
}

func TestShimKeepsGoVariablesFromHookcap(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Hookcap("on").Want(t, 0)
	hook := box.Command(swapPrefix(box), `echo "$GOMEMLIMIT $GODEBUG"`)
	hook.Env, hook.Stdin = append(hook.Env, "GOMEMLIMIT=2 GB", "GODEBUG=inittrace=1"), strings.NewReader(toolPayload("Bash", "1"))
	if got := box.Run(hook); got != (sandbox.Result{Stdout: "2 GB inittrace=1\n"}) || len(listCalls(t, box)) != 1 {
		t.Errorf("%+v", got)
	}
}
