package setups

import (
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
)

const (
	shared  = ".claude/settings.json"
	local   = ".claude/settings.local.json"
	user    = "~/.claude/settings.json"
	managed = "managed" // read by hookcap alone
	execute = `"command": "PYTHON", "args": ["${CLAUDE_PROJECT_DIR}/guard.py", "2", "a b", "表\\"]`

	inGit      = "git init -q ."
	inWorktree = inGit + "; git add .claude/settings.json; git -c user.name=a -c user.email=a@example.com commit -qm first; git worktree add -q ../side"

	manifest = `{"name": "guards"}`
	subagent = "---\nname: checked\ndescription: A subagent with a guard\nhooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: GUARD 2\n---\nDo it.\n"
)

func sandboxed(more string) string {
	return `"sandbox": {"enabled": true, "failIfUnavailable": true, "enableWeakerNestedSandbox": true` + more + `}`
}

func claudeRows() []row {
	all := []route{on, inPlace, run}
	needsEdit := map[route]string{on: "--in-place", run: "--in-place"}
	hidden := map[route]string{on: "the Bash sandbox may not read it", run: "the Bash sandbox may not read it"}
	skill := agenttest.Tool("Skill", agenttest.Input{"skill": "look"})
	skillFile := "---\nname: look\ndescription: Looks\nallowed-tools: Bash\n---\n!`printf 'tool-%s' 2`\n"
	return []row{
		// Forms.
		{name: "exit 2", files: configs.Tree{shared: hook(command("GUARD 2 \"$HOME\" 'a\\\\b'"))}, blocks: true, only: all, guests: true},
		{name: "a JSON denial, in Japanese folders", files: configs.Tree{local: hook(command("GUARD deny PreToolUse"))}, on: agenttest.Setup{Japanese: true}, blocks: true},
		{name: "a crash", files: configs.Tree{shared: hook(command("GUARD 1"))}, outcome: "hook crashed, the tool RAN\n"},
		{name: "a missing program", files: configs.Tree{shared: hook(command("./nothing"))}},
		{name: "a syntax error", files: configs.Tree{shared: hook(command("if then"))}, blocks: true},
		{name: "exec form", files: configs.Tree{shared: hook(execute)}, blocks: true, only: all, missed: needsEdit, guests: true},
		{name: "exec form with no arguments", files: configs.Tree{local: hook(`"command": "${CLAUDE_PROJECT_DIR}/guard.py", "args": []`)},
			blocks: true, missed: map[route]string{run: "exec form"}, guests: true},
		{name: "PowerShell", files: configs.Tree{local: hook(command("GUARD 2 \"${CLAUDE_PROJECT_DIR}\"") + `, "shell": "powershell"`)},
			blocks: true, missed: map[route]string{run: "PowerShell"}, guests: true},
		{name: "PowerShell in named blocks", files: configs.Tree{local: hook(command("process { GUARD 2; exit 2 }") + `, "shell": "powershell"`)},
			blocks: true, only: []route{on}, missed: map[route]string{on: "a whole PowerShell script"}},
		{name: "settings in UTF-16", files: configs.Tree{"narrow.json": hook(command("GUARD 2"))}, blocks: true,
			before: `mkdir -p .claude; { printf '\377\376'; iconv -f utf-8 -t utf-16le narrow.json; } >` + shared},
		{name: "PowerShell that passes", files: configs.Tree{local: hook(command("GUARD 0") + `, "shell": "powershell"`)}, only: []route{inPlace}, guests: true},
		{name: "PowerShell under the user's execution policy", only: []route{inPlace}, files: configs.Tree{local: hook(
			command("GUARD 0 ([Environment]::GetCommandLineArgs() -contains 'Bypass')")+`, "shell": "powershell"`, `"env": {"CLAUDE_CODE_POWERSHELL_RESPECT_EXECUTION_POLICY": "1"}`)}},
		{name: "a prefix of the user's own", blocks: true, files: configs.Tree{
			"own": "#!/bin/sh\nPROBE=own exec sh -c \"$1\"\n", shared: hook(command("GUARD 2"), `"env": {"CLAUDE_CODE_SHELL_PREFIX": "$P/own"}`)}},

		// Scopes.
		{name: "the user's settings", files: configs.Tree{user: hook(command("GUARD 2"))}, blocks: true},
		{name: "twins in two files", files: configs.Tree{shared: hook(execute), local: hook(execute)}, blocks: true, only: []route{inPlace}},
		{name: "settings in an argument, failing closed", args: []string{"--settings", hook(command("GUARD 1") + `, "onFailure": "block"`)}, blocks: true, only: []route{run}},
		{name: "a plugin among the skills", blocks: true, missed: needsEdit, files: configs.Tree{
			"~/.claude/skills/guards/.claude-plugin/plugin.json": manifest, "~/.claude/skills/guards/hooks/hooks.json": hook(execute)}},
		{name: "a folder of plugins", args: []string{"--plugin-dir", "$P/plugins"}, blocks: true, only: []route{run}, files: configs.Tree{
			"plugins/guards/.claude-plugin/plugin.json": manifest, "plugins/guards/hooks/hooks.json": hook(command("GUARD 1") + `, "onFailure": "block"`)}},
		{name: "a subagent's hook in a folder that is not trusted", files: configs.Tree{".claude/agents/checked.md": subagent}, args: []string{"--agent", "checked"},
			skips: true, missed: map[route]string{inPlace: "is not trusted yet", run: "is not trusted yet"}},
		{name: "a subagent's hook in a trusted folder", args: []string{"--agent", "checked"}, blocks: true, files: configs.Tree{
			".claude/agents/checked.md": subagent, "~/.claude/.claude.json": `{"projects": {"$P": {"hasTrustDialogAccepted": true}}}`}},

		// Where the agent starts.
		{name: "a subfolder, and the top's shared file", files: configs.Tree{shared: hook(command("GUARD 2")), "sub/x": ""}, before: inGit, dir: "sub",
			skips: true, missed: map[route]string{inPlace: "only when it is started in", run: "only when it is started in"}},
		{name: "a subfolder, and the top's local file", files: configs.Tree{local: hook(command("GUARD 2")), "sub/x": ""}, before: inGit, dir: "sub", blocks: true},
		{name: "a subfolder outside git", files: configs.Tree{user: hook(command("GUARD 2")), shared: "{}", "sub/x": ""}, dir: "sub", blocks: true},
		{name: "a worktree, and the main checkout's guard", before: inWorktree, dir: "../side", blocks: true,
			files: configs.Tree{shared: "{}", local: hook(command("GUARD 1") + `, "onFailure": "block"`)}},
		{name: "a worktree, and the main checkout's prefix", before: inWorktree, dir: "../side", blocks: true, files: configs.Tree{
			"own": "#!/bin/sh\nPROBE=own exec sh -c \"$1\"\n", shared: hook(command("GUARD 2")), local: `{"env": {"CLAUDE_CODE_SHELL_PREFIX": "$P/own"}}`}},
		{name: "a worktree, and capture turned on in the main checkout", before: inWorktree, dir: "../side", atTop: true, blocks: true, only: []route{on},
			files: configs.Tree{shared: hook(command("GUARD 2"))}},
		{name: "a worktree, and capture turned on in it", before: inWorktree, dir: "../side", blocks: true, files: configs.Tree{shared: hook(command("GUARD 2"))}},
		{name: "a worktree with no settings", before: inWorktree + "; rm -r ../side/.claude", dir: "../side", blocks: true, files: configs.Tree{user: hook(command("GUARD 2")), shared: "{}"}},
		{name: "a subfolder with no settings", files: configs.Tree{user: hook(command("GUARD 2")), shared: "{}", "sub/x": ""}, before: inGit, dir: "sub", blocks: true},

		// The sandbox.
		{name: "a sandbox", files: configs.Tree{shared: hook(command("GUARD 0"), sandboxed(""), `"permissions": {"deny": ["Read(**/.env)"]}`)}},
		{name: "a sandbox that hides the home", only: all, missed: hidden,
			files: configs.Tree{shared: hook(command("GUARD 0"), sandboxed(`, "filesystem": {"denyRead": ["~/"], "allowRead": ["."]}`))}},
		{name: "a sandbox, and a permission that hides hookcap's folder", missed: map[route]string{run: hidden[run]},
			files: configs.Tree{local: hook(command("GUARD 0"), sandboxed(""), `"permissions": {"deny": ["Read(~/hookcap/**)", "Read(~/.local/**)"]}`)}},
		{name: "bash's syntax, in place", only: []route{inPlace}, guests: true, files: configs.Tree{local: hook(
			command("[[ a == a ]] && GUARD 2"), sandboxed(`, "filesystem": {"denyRead": ["~/"], "allowRead": ["."]}`))}},

		// How a hook ends.
		{name: "failing closed", files: configs.Tree{shared: hook(command("GUARD 1") + `, "onFailure": "block"`)}, blocks: true},
		{name: "a timeout", files: configs.Tree{shared: hook(command("GUARD hang; echo late") + `, "timeout": 4`)}, outcome: "timed out"},
		{name: "a timeout, failing closed", files: configs.Tree{shared: hook(command("GUARD hang") + `, "timeout": 4, "onFailure": "block"`)}, blocks: true, outcome: "timed out"},
		{name: "a background child", files: configs.Tree{shared: hook(command("GUARD child"))}, blocks: true},

		// Observing.
		{name: "observing beside a guard", files: configs.Tree{local: hook(command("GUARD 2"))}, blocks: true, only: []route{onObserving, runObserving}, guests: true},
		{name: "observing a tool that runs", files: configs.Tree{shared: hook(command("GUARD 0"))}, only: []route{onObserving, runObserving}, guests: true},

		// What is new, or not known.
		{name: "an unknown field", files: configs.Tree{shared: hook(command("GUARD 2") + `, "runAs": "x"`)}, blocks: true, outcome: "(assumed)"},
		{name: "an unknown field in exec form", files: configs.Tree{local: hook(execute + `, "runAs": "x"`)}, blocks: true,
			missed: map[route]string{inPlace: `does not know its field "runAs"`, run: "exec form"}},
		{name: "a skill's command, denied", step: &skill, blocks: true, only: []route{run}, files: configs.Tree{
			".claude/skills/look/SKILL.md": skillFile, shared: hookOn("PreSkillShellCommand", command("GUARD deny PreSkillShellCommand"))}},
		{name: "a skill's command, and a crash", step: &skill, only: []route{run}, files: configs.Tree{
			".claude/skills/look/SKILL.md": skillFile, shared: hookOn("PreSkillShellCommand", command("GUARD 1"))}},
	}
}

const (
	projectHooks = ".codex/hooks.json"
	userHooks    = "~/.codex/hooks.json"
	userConfig   = "~/.codex/config.toml"
	bypass       = "--dangerously-bypass-hook-trust"
)

func codexRows() []row {
	closed := hook(command("exit 1") + `, "onFailure": "block"`)
	_, earlyHash := configs.CodexTrust("", "PreToolUse", 0, "exit 1")
	return []row{
		{name: "exit 2", files: configs.Tree{projectHooks: hook(command("[[ a == a ]] && GUARD 2 \"$HOME\" 'a\\\\b'"))}, blocks: true},
		{name: "a JSON denial, in Japanese folders", files: configs.Tree{userHooks: hook(command("GUARD deny PreToolUse"))}, on: agenttest.Setup{Japanese: true}, blocks: true},
		{name: "a crash", files: configs.Tree{userHooks: hook(command("GUARD 1"))}, outcome: "hook crashed, the tool RAN\n"},
		{name: "the same hook in two files", files: configs.Tree{userHooks: hook(command("GUARD 0")), projectHooks: hook(command("GUARD 0"))}},
		{name: "a hook that is not trusted", files: configs.Tree{userHooks: hook(command("GUARD 2")), userConfig: ""}, skips: true, missed: map[route]string{run: "never been trusted"}},
		{name: "a project that an argument trusts", files: configs.Tree{projectHooks: hook(command("GUARD 2")), userConfig: ""}, before: inGit,
			args: []string{bypass, "--trust"}, blocks: true, recent: true},
		{name: "a hook in an argument, failing closed", blocks: true,
			args: []string{bypass, "-c", `hooks.PreToolUse=[{hooks=[{type="command",command="GUARD 1",onFailure="block"}]}]`}},
		{name: "a subfolder", files: configs.Tree{projectHooks: hook(command("GUARD 2")), "sub/x": ""}, before: inGit, dir: "sub", blocks: true},
		{name: "a worktree", files: configs.Tree{projectHooks: hook(command("GUARD 2")), shared: "{}"}, before: inWorktree + "; mkdir ../side/.codex", dir: "../side", blocks: true},

		{name: "failing closed", files: configs.Tree{userHooks: closed}, blocks: true, outcome: "hook crashed, blocked\n"},
		{name: "failing closed, with trust bypassed", files: configs.Tree{userHooks: closed, userConfig: ""}, args: []string{bypass}, blocks: true},
		{name: "failing closed, as trusted by an earlier release", skips: true, missed: map[route]string{run: "trusted in a release that ignores"}, files: configs.Tree{
			userHooks: closed, userConfig: `hooks.state."$H/.codex/hooks.json:pre_tool_use:0:0".trusted_hash = "` + earlyHash + `"`}},
		{name: "observing", files: configs.Tree{userHooks: hook(command("GUARD 0"))}, only: []route{runObserving}},
		{name: "failing open by choice", files: configs.Tree{userHooks: hook(command("GUARD 1") + `, "onFailure": "continue"`)}},
		{name: "a wrong onFailure", files: configs.Tree{userHooks: hook(command("GUARD 2") + `, "onFailure": "bogus"`)}, args: []string{bypass},
			skips: true, missed: map[route]string{run: "its file is ignored"}},
		{name: "a timeout, failing closed", files: configs.Tree{userHooks: hook(command("GUARD hang") + `, "timeout": 4, "onFailure": "block"`)}, blocks: true, outcome: "timed out"},
		{name: "a background child", files: configs.Tree{userHooks: hook(command("GUARD child"))}, blocks: true},
		{name: "an unknown field", files: configs.Tree{userHooks: hook(command("GUARD 2") + `, "runAs": "x"`)}, blocks: true, missed: map[route]string{run: `does not know its field "runAs"`}},
	}
}
