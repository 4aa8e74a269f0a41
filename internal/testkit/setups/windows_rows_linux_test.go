package setups

import (
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
)

// server is an MCP server with one tool, which notes how it was started.
const server = `import json, os, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {
        "initialize": {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "tools", "version": "1"}},
        "tools/list": {"tools": [{"name": "look", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": "tool-%d" % (2 * (sys.argv[1:] == ["a b\\\\", "it's", "/c"]))}]},
    }.get(request["method"], {})
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
`

func windowsClaudeRows() []row {
	japanese, noGitBash := agenttest.Setup{Japanese: true}, agenttest.Setup{NoGitBash: true}
	viaPowerShell := agenttest.Tool("PowerShell", agenttest.Input{"command": `echo "tool-$(1+1)"`})
	viaServer := agenttest.Tool("mcp__tools__look", agenttest.Input{})
	viaBash := agenttest.Shell(`a='\\\\'; echo "tool-$((${#a} + ${#PROBE} - 6))"`)
	prefix, rewritten := []route{on, run}, []route{inPlace}
	// What hookcap takes for an administrator's prefix closes that route, so shell-form hooks are rewritten too.
	noPrefix := func(files configs.Tree) configs.Tree {
		files[managed] = `{"env": {"CLAUDE_CODE_SHELL_PREFIX": ""}}`
		return files
	}
	const refuse = "echo guard-says >&2; exit 2\n"
	return []row{
		// Git Bash, through the prefix.
		{name: "a project's guard, in Japanese folders", on: japanese, blocks: true, only: prefix,
			files: configs.Tree{shared: hook(command(`PYTHON "$CLAUDE_PROJECT_DIR/guard.py" 2 'a\\b' "c\\\"" 表`), `"env": {"PROBE": "/usr/x"}`)}},
		{name: "the user's guard, by a POSIX path", blocks: true, only: prefix[:1], files: configs.Tree{user: hook(command(`/bin/bash refuse.sh`)), "refuse.sh": refuse}},
		{name: "a plugin's guard", blocks: true, only: prefix[:1], files: configs.Tree{"~/.claude/skills/guards/.claude-plugin/plugin.json": manifest,
			"~/.claude/skills/guards/hooks/hooks.json": hook(command(`"${CLAUDE_PLUGIN_ROOT}"/no.sh`) + `, "onFailure": "block"`), "~/.claude/skills/guards/no.sh": "exit 1\n"}},
		{name: "the Bash tool's text and variables", step: &viaBash, only: prefix[:1], files: configs.Tree{shared: hook(command("GUARD 0"), `"env": {"PROBE": "/bar"}`)}},
		{name: "an MCP server", step: &viaServer, only: prefix[:1], files: configs.Tree{"server.py": server, shared: hook(command("GUARD 0"), `"enableAllProjectMcpServers": true`),
			".mcp.json": `{"mcpServers": {"tools": {"command": "python", "args": ["server.py", "a b\\\\", "it's", "/c"]}}}`}},
		{name: "a timeout, failing closed", blocks: true, only: prefix[:1], files: configs.Tree{shared: hook(command("GUARD hang") + `, "timeout": 8, "onFailure": "block"`)}},

		// Git Bash, in place.
		{name: "quotes and no space", only: rewritten, files: noPrefix(configs.Tree{local: hook(command(`"$CLAUDE_PROJECT_DIR"/ok.sh`)), "ok.sh": "exit 0\n"})},
		{name: "a script by its bare name, with another system's first line", blocks: true, only: rewritten,
			files: noPrefix(configs.Tree{local: hook(command(`refuse.sh x`)), "refuse.sh": "#!/opt/homebrew/bin/bash -e\nfalse\n" + refuse})},
		{name: "backslashes and variables, in place", on: japanese, blocks: true, only: rewritten,
			files: noPrefix(configs.Tree{local: hook(command(`GUARD 2 'a\\b' "c\\\"" '#>'`), `"env": {"PROBE": "/usr/x"}`)})},
		{name: "Git Bash named in the settings", on: noGitBash, blocks: true, only: prefix[:1], files: configs.Tree{shared: hook(command("GUARD 2")),
			user: `{"env": {"CLAUDE_CODE_GIT_BASH_PATH": "$GIT/bin/bash.exe"}}`}},

		// Other forms.
		{name: "exec form, in Japanese folders", on: japanese, files: configs.Tree{local: hook(execute)}, blocks: true, only: rewritten},
		{name: "exec form, and a batch file", only: rewritten, files: configs.Tree{local: hook(`"command": "${CLAUDE_PROJECT_DIR}/refuse", "args": []`), "refuse.cmd": "@exit /b 2\r\n"}},
		{name: "PowerShell, in Japanese folders", on: japanese, blocks: true, only: rewritten,
			files: configs.Tree{local: hook(command(`PYTHON "${CLAUDE_PROJECT_DIR}/guard.py" 2 表`) + `, "shell": "powershell"`)}},

		// No Git Bash.
		{name: "no Git Bash, and a pass", on: noGitBash, step: &viaPowerShell, files: configs.Tree{shared: hook(command("GUARD 0"))},
			only: []route{on, inPlace}, missed: map[route]string{on: "reaches none of the hooks"}},
		{name: "no Git Bash, and a crash", on: noGitBash, step: &viaPowerShell, files: configs.Tree{local: hook(command("GUARD 1"))}, blocks: true, only: rewritten},
		{name: "no Git Bash, and a quoted path alone", on: noGitBash, step: &viaPowerShell, files: configs.Tree{local: hook(command(`"C:\bin\x.exe"`))}, blocks: true, only: rewritten},
	}
}

func windowsCodexRows() []row {
	return []row{
		{name: "exit 2, in Japanese folders", on: agenttest.Setup{Japanese: true}, files: configs.Tree{projectHooks: hook(command(`GUARD 2 'a\\b' 表`))}, blocks: true},
		{name: "a JSON denial, without Git Bash", on: agenttest.Setup{NoGitBash: true}, files: configs.Tree{userHooks: hook(command("GUARD deny PreToolUse"))}, blocks: true},
		{name: "a crash", files: configs.Tree{userHooks: hook(command("GUARD 1"))}, outcome: "hook crashed"},
		{name: "failing closed", files: configs.Tree{userHooks: hook(command("GUARD 3") + `, "onFailure": "block"`)}, blocks: true},
	}
}
