package settings_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/settings"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/trust"
)

const (
	userConfig     = "~/.codex/config.toml"
	userHooks      = "~/.codex/hooks.json"
	trustedProject = "[projects.\"$P\"]\ntrust_level = \"trusted\"\n"
)

// native spells the slashes of a path in a TOML string as this system does.
func native(path string) string {
	if runtime.GOOS == "windows" && path[0] == '$' {
		return strings.ReplaceAll(path, "/", `\\`)
	}
	return path
}

func state(key, hash string) string {
	return fmt.Sprintf("[hooks.state.\"%s\"]\ntrusted_hash = %q\n", native(key), hash)
}

func stopHash(command string) string {
	return trust.Hook{Event: "Stop", Handler: trust.Handler{Type: "command", Command: &command}}.Hash()
}

func stopTOML(command string) string {
	return fmt.Sprintf("[[hooks.Stop]]\nhooks = [{type = \"command\", command = %q}]\n", command)
}

func TestTrustHashesFromTheRealClient(t *testing.T) {
	content, err := os.ReadFile(sandbox.Repo(t, "testdata", "codex-trust", "hashes.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	vectors := sandbox.Rows[struct {
		Name    string         `json:"name"`
		Event   string         `json:"event"`
		Matcher jsontext.Value `json:"matcher"`
		Handler jsontext.Value `json:"handler"`
		Key     string         `json:"key"`
		Hash    string         `json:"hash"`
	}](t, string(content))
	if len(vectors) != 27 {
		t.Fatalf("%d vectors", len(vectors))
	}
	b := machine(t, nil)
	for _, v := range vectors {
		write(b, tree{userHooks: fmt.Sprintf(`{"hooks":{%q:[{"matcher":%s,"hooks":[%s]}]}}`, v.Event, v.Matcher, v.Handler)})
		h := settings.Load(codex, project(b, "")).Hooks[0]
		hook := h.Trust.Hook
		if differs := runtime.GOOS == "windows" && h.CommandWindows != ""; (hook.Hash() != v.Hash) != differs {
			t.Errorf("%s, %s: hash %s; the vector has %s", v.Event, v.Name, hook.Hash(), v.Hash)
		}
		parts := strings.Split(v.Key, ":")
		hook.Source = parts[0]
		if _, err := fmt.Sscan(parts[2], &hook.Group); err != nil || hook.Key() != v.Key {
			t.Errorf("key %s, want %s", hook.Key(), v.Key)
		}
	}
}

const projectKey = "$P/.codex/hooks.json:stop:0:0"

// worktree is a git worktree of the project, in the folder "../w".
func worktree(files tree) tree {
	files["../w/.git"] = "gitdir: ../project/.git/worktrees/w\n"
	files[".git/worktrees/w/gitdir"] = "$P/../w/.git\n"
	files[".git/worktrees/w/commondir"] = "../..\n"
	files[".git/worktrees/w/HEAD"] = "ref: refs/heads/w\n"
	return files
}

// codexCases each have the hook "a" in the project's hooks.json, beside their files.
var codexCases = []struct {
	name, dir string
	files     tree
	want      string // each hook's command, and its trust state or else why it is off
}{
	{"trusted", "", tree{userConfig: trustedProject + state(projectKey, stopHash("a"))}, "a trusted"},
	{"unknown project", "", tree{userConfig: state(projectKey, stopHash("a"))}, "a untrusted-project"},
	{"project vouches for itself", "", tree{".codex/config.toml": trustedProject}, "a untrusted-project"},
	{"hook vouches for itself", "", tree{userConfig: trustedProject, ".codex/config.toml": state(projectKey, stopHash("a"))}, "a missing-hash"},
	{"changed", "", tree{userConfig: trustedProject + state(projectKey, stopHash("b"))}, "a changed-hash"},
	{"moved", "", tree{userConfig: trustedProject + state(projectKey, stopHash("b")) + state("$P/.codex/hooks.json:stop:1:0", stopHash("a"))}, "a moved"},
	{"other case", "", tree{userConfig: trustedProject + state("$P/.Codex/hooks.json:stop:0:0", stopHash("a"))}, "a other-case"},
	{"same hook elsewhere", "", tree{userConfig: trustedProject + state("$H/x/hooks.json:stop:0:0", stopHash("a"))}, "a missing-hash"},
	{"disabled", "", tree{userConfig: trustedProject + state(projectKey, stopHash("a")) + "enabled = false\n"}, "a disabled"},
	{"feature off", "", tree{userConfig: "features.hooks = false\n" + trustedProject}, "a " + string(settings.Disabled)},
	{"broken config", "", tree{userConfig: trustedProject, ".codex/config.toml": "x x"}, "a " + string(settings.HostStopped)},
	{"broken but untrusted", "", tree{userHooks: stop("u"), ".codex/config.toml": "x x"}, "u missing-hash, a untrusted-project"},
	{"every layer", "sub/deep", tree{
		userHooks: stop("a"), userConfig: trustedProject + stopTOML("t") + state("$H/.codex/config.toml:stop:0:0", stopHash("t")),
		"sub/.codex/config.toml": stopTOML("s"), "sub/deep/x": "",
	}, "a missing-hash, t trusted, a missing-hash, s missing-hash"},
	{"untrusted subfolder", "sub", tree{
		userConfig:              trustedProject + "[projects.\"" + native("$P/sub") + "\"]\ntrust_level = \"untrusted\"\n",
		"sub/.codex/hooks.json": stop("s"),
	}, "a missing-hash, s untrusted-project"},
	{"no root markers", "sub", tree{userConfig: "project_root_markers = []\n" + trustedProject, "sub/x": ""}, ""},
	{"worktree", "../w", worktree(tree{userConfig: trustedProject + state(projectKey, stopHash("a")), "../w/.codex/hooks.json": stop("w")}), "a trusted"},
	{"worktree without the folder", "../w", worktree(tree{userConfig: trustedProject}), ""},
	{"plugins", "", tree{
		userConfig: "[plugins.\"g@m\"]\nenabled = true\n[plugins.\"i@m\"]\n[plugins.\"off@m\"]\nenabled = false\n",

		"~/.codex/plugins/cache/m/g/1.9.0/.codex-plugin/plugin.json":   `{"name":"g"}`,
		"~/.codex/plugins/cache/m/g/1.10.0/.codex-plugin/plugin.json":  `{"name":"g"}`,
		"~/.codex/plugins/cache/m/g/1.10.0/hooks/hooks.json":           stop("g"),
		"~/.codex/plugins/cache/m/i/local/.claude-plugin/plugin.json":  `{"name":"i","hooks":` + stop("i") + `}`,
		"~/.codex/plugins/cache/m/off/local/.codex-plugin/plugin.json": `{"name":"off","hooks":` + stop("off") + `}`,
	}, "a untrusted-project, g missing-hash, i missing-hash"},
}

func TestCodexTrust(t *testing.T) {
	for _, c := range codexCases {
		t.Run(c.name, func(t *testing.T) {
			b := machine(t, tree{".codex/hooks.json": stop("a")})
			write(b, c.files)
			var got []string
			for _, h := range settings.Load(codex, project(b, c.dir)).Hooks {
				if h.Live() || h.Off == settings.Untrusted {
					got = append(got, h.Command+" "+string(h.Trust.State))
				} else {
					got = append(got, h.Command+" "+string(h.Off))
				}
				if h.Live() && h.Trust.State != trust.Trusted {
					t.Errorf("%s is live though %s", h, h.Trust.Explain())
				}
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
