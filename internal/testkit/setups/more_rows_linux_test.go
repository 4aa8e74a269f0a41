package setups

import (
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
)

// world makes the guard note what a shim could have changed.
const world = ` "$0" "$-" "$#" "$SHLVL" "$(env | cut -d= -f1 | sort | cksum)" "$(printenv PATH)"`

// noteTool has the shell tool do the same.
func noteTool() *agenttest.Step {
	step := agenttest.Shell(`python3 guard.py 0` + ` "$0" "$SHLVL" "$PATH" </dev/null 2>/dev/null; echo "tool-$((1+1))"`)
	return &step
}

func geminiRows() []row {
	const project, user = ".gemini/settings.json", "~/.gemini/settings.json"
	guard := func(entry string, more ...string) string { return hookOn("BeforeTool", entry, more...) }
	return []row{
		{name: "exit 2", files: configs.Tree{project: guard(command(`[[ a == a ]] && GUARD 2 "$PATH" $GEMINI_PROJECT_DIR 'a\\b'`+world) + `, "env": {"GOMEMLIMIT": "wrong"}`)},
			on: agenttest.Setup{Japanese: true}, blocks: true, outcome: "blocked\n"},
		{name: "a crash, in the user's file with a comment", files: configs.Tree{user: "// mine\n" + guard(command("GUARD 1"))}, outcome: "hook crashed, the tool RAN\n"},
		{name: "a silent exit 2", files: configs.Tree{project: guard(command("GUARD 2 2>/dev/null"))}, outcome: "exit 2 ignored"},
		{name: "a missing program", files: configs.Tree{project: guard(command("GUARD 0 2>/dev/null; ./nothing"))}, blocks: true, outcome: "hook crashed, blocked\n"},
		{name: "an extension", blocks: true, files: configs.Tree{
			"~/.gemini/extensions/guards/gemini-extension.json": `{"name": "guards", "version": "1.0.0"}`,
			"~/.gemini/extensions/guards/hooks/hooks.json":      guard(command(`GUARD 2 "${extensionPath}"`))}},
		{name: "a timeout", files: configs.Tree{project: guard(command("GUARD hang") + `, "timeout": 4000`)}, outcome: "timed out"},
		{name: "a timeout in seconds", files: configs.Tree{project: guard(command("sleep 1; echo late >&2; exit 2") + `, "timeout": 30`)}, missed: map[route]string{run: "the unit is the millisecond"}},
		{name: "a background child", files: configs.Tree{project: guard(command("GUARD child"))}, blocks: true},
		{name: "an entry that sets PATH", files: configs.Tree{project: guard(command("GUARD 2") + `, "env": {"PATH": "/usr/bin:/bin", "PROBE": "own"}`)},
			blocks: true, missed: map[route]string{run: "sets PATH"}},
		{name: "the shell tool, with no hook", files: configs.Tree{project: guard(command("GUARD 2"), `"hooksConfig": {"enabled": false}`)}, step: noteTool(),
			missed: map[route]string{run: "hooks are disabled"}},
	}
}

func copilotRows() []row {
	const project, user = ".github/hooks/guard.json", "~/.copilot/hooks/guard.json"
	guard := func(entry string) string { return `{"version": 1, "hooks": {"preToolUse": [{` + entry + `}]}}` }
	return []row{
		{name: "exit 2", files: configs.Tree{project: guard(command(`[[ a == a ]] && GUARD 2 'a\\b'`+world) + `, "cwd": ".github", "env": {"PROBE": "own", "GOMEMLIMIT": "wrong"}`)},
			on: agenttest.Setup{Japanese: true}, blocks: true, outcome: "blocked\n"},
		{name: "a crash, in the user's file", files: configs.Tree{user: guard(command("GUARD 1"))}, blocks: true, outcome: "hook crashed, blocked\n"},
		{name: "a denial in Claude Code's settings", files: configs.Tree{shared: hook(command("GUARD deny PreToolUse"))}, blocks: true},
		{name: "that denial in the other dialect", files: configs.Tree{project: guard(command("GUARD deny PreToolUse"))}, outcome: "output lost, the tool RAN"},
		{name: "an empty matcher", files: configs.Tree{shared: `{"hooks": {"PreToolUse": [{"matcher": "", "hooks": [{"type": "command", ` + command("GUARD 2") + `}]}]}}`},
			skips: true, missed: map[route]string{run: "its file is ignored"}},
		{name: "observing", files: configs.Tree{project: guard(command("GUARD 0"))}, only: []route{runObserving}},
		{name: "a plugin", args: []string{"--plugin-dir", "$P/guards"}, blocks: true, files: configs.Tree{"guards/plugin.json": manifest, "guards/hooks.json": guard(command("GUARD 2"))}},
		{name: "exec form, which starts bash", blocks: true, missed: map[route]string{run: "starts no shell"},
			files: configs.Tree{project: guard(`"exec": "sh", "args": ["-c", "/bin/bash -c \"GUARD 2\"; exit $?"]`)}},
		{name: "PowerShell", files: configs.Tree{project: guard(`"powershell": "GUARD 2"`)}, blocks: true, missed: map[route]string{run: "PowerShell"}},
		// A strict bash leaves hookcap's BASH_ENV in place. The first ordinary bash below it must take that away.
		{name: "an entry that makes bash strict", blocks: true, missed: map[route]string{run: "changes how bash starts"},
			files: configs.Tree{project: guard(command(`unset POSIXLY_CORRECT; /bin/bash -c "GUARD 2"; exit $?`) + `, "env": {"POSIXLY_CORRECT": "1"}`)}},
		{name: "a start-up file of the user's own", env: []string{"BASH_ENV=$P/own"}, blocks: true,
			files: configs.Tree{"own": "export PROBE=${PROBE}own\n", project: guard(command("GUARD 2" + world))}},
		{name: "a timeout", files: configs.Tree{project: guard(command("GUARD hang") + `, "timeoutSec": 4`)}, outcome: "timed out"},
		{name: "a background child", files: configs.Tree{project: guard(command("GUARD child"))}, blocks: true},
		{name: "the shell tool, with no hook", files: configs.Tree{project: `{"disableAllHooks": true, ` + guard(command("GUARD 2"))[1:]}, step: noteTool(),
			missed: map[route]string{run: "hooks are disabled"}},
	}
}
