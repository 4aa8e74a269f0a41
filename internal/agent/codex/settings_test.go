package codex_test

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/agent/codex"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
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
	_, hash := configs.CodexTrust("", "Stop", 0, command)
	return hash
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
	b := configs.Machine(t, nil)
	for _, v := range vectors {
		// The vectors are from 0.169.0, which ignores this field. The live tests check the later hash.
		v.Handler = bytes.ReplaceAll(v.Handler, []byte(`"onFailure": "block", `), nil)
		configs.Write(b, configs.Tree{userHooks: fmt.Sprintf(`{"hooks":{%q:[{"matcher":%s,"hooks":[%s]}]}}`, v.Event, v.Matcher, v.Handler)})
		h := codex.Agent.Load(configs.Project(b, "")).Hooks[0]
		parts := strings.Split(v.Key, ":")
		h.File.Path = parts[0]
		_, err := fmt.Sscan(parts[2], &h.Group)
		key, hash := codex.Trust(h)
		if differs := runtime.GOOS == "windows" && h.CommandWindows != ""; (hash != v.Hash) != differs {
			t.Errorf("%s, %s: hash %s; the vector has %s", v.Event, v.Name, hash, v.Hash)
		}
		if err != nil || key != v.Key {
			t.Errorf("key %s, want %s", key, v.Key)
		}
	}
}

const projectKey = "$P/.codex/hooks.json:stop:0:0"

// worktree is a git worktree of the project, in the folder "../w".
func worktree(files configs.Tree) configs.Tree {
	files["../w/.git"] = "gitdir: ../project/.git/worktrees/w\n"
	files[".git/worktrees/w/gitdir"] = "$P/../w/.git\n"
	files[".git/worktrees/w/commondir"] = "../..\n"
	files[".git/worktrees/w/HEAD"] = "ref: refs/heads/w\n"
	return files
}

// codexCases each have the hook "a" in the project's hooks.json, beside their files.
var codexCases = []struct {
	name, dir string
	files     configs.Tree
	want      string // each hook's command, and its trust state or else why it is off
}{
	{"trusted", "", configs.Tree{userConfig: trustedProject + state(projectKey, stopHash("a"))}, "a trusted"},
	{"unknown project", "", configs.Tree{userConfig: state(projectKey, stopHash("a"))}, "a untrusted-project"},
	{"project vouches for itself", "", configs.Tree{".codex/config.toml": trustedProject}, "a untrusted-project"},
	{"hook vouches for itself", "", configs.Tree{userConfig: trustedProject, ".codex/config.toml": state(projectKey, stopHash("a"))}, "a missing-hash"},
	{"changed", "", configs.Tree{userConfig: trustedProject + state(projectKey, stopHash("b"))}, "a changed-hash"},
	{"moved", "", configs.Tree{userConfig: trustedProject + state(projectKey, stopHash("b")) + state("$P/.codex/hooks.json:stop:1:0", stopHash("a"))}, "a moved"},
	{"other case", "", configs.Tree{userConfig: trustedProject + state("$P/.Codex/hooks.json:stop:0:0", stopHash("a"))}, "a other-case"},
	{"same hook elsewhere", "", configs.Tree{userConfig: trustedProject + state("$H/x/hooks.json:stop:0:0", stopHash("a"))}, "a missing-hash"},
	{"disabled", "", configs.Tree{userConfig: trustedProject + state(projectKey, stopHash("a")) + "enabled = false\n"}, "a disabled"},
	{"feature off", "", configs.Tree{userConfig: "features.hooks = false\n" + trustedProject}, "a " + string(settings.Disabled)},
	{"broken config", "", configs.Tree{userConfig: trustedProject, ".codex/config.toml": "x x"}, "a " + string(settings.HostStopped)},
	{"broken but untrusted", "", configs.Tree{userHooks: configs.Stop("u"), ".codex/config.toml": "x x"}, "u missing-hash, a untrusted-project"},
	{"every layer", "sub/deep", configs.Tree{
		userHooks: configs.Stop("a"), userConfig: trustedProject + stopTOML("t") + state("$H/.codex/config.toml:stop:0:0", stopHash("t")),
		"sub/.codex/config.toml": stopTOML("s"), "sub/deep/x": "",
	}, "a missing-hash, t trusted, a missing-hash, s missing-hash"},
	{"untrusted subfolder", "sub", configs.Tree{
		userConfig:              trustedProject + "[projects.\"" + native("$P/sub") + "\"]\ntrust_level = \"untrusted\"\n",
		"sub/.codex/hooks.json": configs.Stop("s"),
	}, "a missing-hash, s untrusted-project"},
	{"no root markers", "sub", configs.Tree{userConfig: "project_root_markers = []\n" + trustedProject, "sub/x": ""}, ""},
	{"worktree", "../w", worktree(configs.Tree{userConfig: trustedProject + state(projectKey, stopHash("a")), "../w/.codex/hooks.json": configs.Stop("w")}), "a trusted"},
	{"worktree without the folder", "../w", worktree(configs.Tree{userConfig: trustedProject}), ""},
	{"plugins", "", configs.Tree{
		userConfig: "[plugins.\"g@m\"]\nenabled = true\n[plugins.\"i@m\"]\n[plugins.\"off@m\"]\nenabled = false\n",

		"~/.codex/plugins/cache/m/g/1.9.0/.codex-plugin/plugin.json":   `{"name":"g"}`,
		"~/.codex/plugins/cache/m/g/1.10.0/.codex-plugin/plugin.json":  `{"name":"g"}`,
		"~/.codex/plugins/cache/m/g/1.10.0/hooks/hooks.json":           configs.Stop("g"),
		"~/.codex/plugins/cache/m/i/local/.claude-plugin/plugin.json":  `{"name":"i","hooks":` + configs.Stop("i") + `}`,
		"~/.codex/plugins/cache/m/off/local/.codex-plugin/plugin.json": `{"name":"off","hooks":` + configs.Stop("off") + `}`,
	}, "a untrusted-project, g missing-hash, i missing-hash"},
}

func TestCodexTrust(t *testing.T) {
	for _, c := range codexCases {
		t.Run(c.name, func(t *testing.T) {
			b := configs.Machine(t, configs.Tree{".codex/hooks.json": configs.Stop("a")})
			configs.Write(b, c.files)
			var got []string
			for _, h := range codex.Agent.Load(configs.Project(b, c.dir)).Hooks {
				if h.Live() || h.Off == settings.Untrusted {
					got = append(got, h.Command+" "+standing(h.Distrust))
				} else {
					got = append(got, h.Command+" "+string(h.Off))
				}
				if h.Live() && h.Distrust != nil {
					t.Errorf("%s is live though %s", h, h.Distrust.Why)
				}
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// standing names the reason that a hook is not trusted by a few of its words.
func standing(d *settings.Distrust) string {
	if d == nil {
		return "trusted"
	}
	for words, name := range map[string]string{
		"the project ": "untrusted-project", "never been": "missing-hash", "has changed": "changed-hash",
		"has moved": "moved", "letter case": "other-case", "switched off": "disabled",
	} {
		if strings.Contains(d.Why, words) && d.Project == (name == "untrusted-project") && d.Chosen == (name == "disabled") {
			return name
		}
	}
	return d.Why
}
