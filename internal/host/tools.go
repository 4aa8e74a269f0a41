package host

import "slices"

// A Tool is one of a host's built-in tools.
type Tool struct {
	Name    string
	Aliases []string // other names that matchers accept for it
	Input   []Member // the fields of tool_input; nil when they are not known
	// Unquotes is set when the tool takes a number or a boolean that is written as a string.
	Unquotes bool
}

// Tool returns the built-in tool that has name as its name or as an alias.
func (h *Host) Tool(name string) (Tool, bool) {
	for _, t := range h.Tools {
		if t.Name == name || slices.Contains(t.Aliases, name) {
			return t, true
		}
	}
	return Tool{Name: name}, false
}

var claudeTools = []Tool{
	{Name: "Bash", Unquotes: true, Input: shellInput},
	{Name: "PowerShell", Unquotes: true, Input: shellInput},
	{Name: "Read", Unquotes: true, Input: []Member{
		{Name: "file_path", Type: String, Required: true},
		{Name: "offset", Type: Number},
		{Name: "limit", Type: Number},
		{Name: "pages", Type: String},
		{Name: "allow_large", Type: Bool},
	}},
	{Name: "Write", Input: []Member{
		{Name: "file_path", Type: String, Required: true},
		{Name: "content", Type: String, Required: true},
	}},
	{Name: "Edit", Unquotes: true, Input: []Member{
		{Name: "file_path", Type: String, Required: true},
		{Name: "old_string", Type: String, Required: true},
		{Name: "new_string", Type: String, Required: true},
		{Name: "replace_all", Type: Bool},
	}},
	{Name: "Glob", Input: []Member{{Name: "pattern", Type: String, Required: true}, {Name: "path", Type: String}}},
	{Name: "Grep", Unquotes: true, Input: []Member{
		{Name: "pattern", Type: String, Required: true},
		{Name: "path", Type: String},
		{Name: "glob", Type: String},
		{Name: "type", Type: String},
		{Name: "output_mode", Type: String, Values: []string{"content", "files_with_matches", "count"}},
		{Name: "-A", Type: Number},
		{Name: "-B", Type: Number},
		{Name: "-C", Type: Number},
		{Name: "context", Type: Number},
		{Name: "-n", Type: Bool},
		{Name: "-i", Type: Bool},
		{Name: "-o", Type: Bool},
		{Name: "head_limit", Type: Number},
		{Name: "offset", Type: Number},
		{Name: "multiline", Type: Bool},
	}},
	{Name: "NotebookEdit", Input: []Member{
		{Name: "notebook_path", Type: String, Required: true},
		{Name: "new_source", Type: String, Required: true},
		{Name: "cell_id", Type: String},
		{Name: "cell_type", Type: String, Values: []string{"code", "markdown"}},
		{Name: "edit_mode", Type: String, Values: []string{"replace", "insert", "delete"}},
	}},
	{Name: "Agent", Aliases: []string{"Task"}, Input: []Member{
		{Name: "description", Type: String, Required: true},
		{Name: "prompt", Type: String, Required: true},
		{Name: "subagent_type", Type: String},
		{Name: "model", Type: String},
		{Name: "effort", Type: String},
		{Name: "run_in_background", Type: Bool},
		{Name: "name", Type: String},
		{Name: "team_name", Type: String},
		{Name: "mode", Type: String},
		{Name: "isolation", Type: String},
	}},
	{Name: "WebFetch", Unquotes: true, Input: []Member{
		{Name: "url", Type: String, Required: true},
		{Name: "prompt", Type: String, Required: true},
		{Name: "offset", Type: Number},
	}},
	{Name: "WebSearch", Input: []Member{
		{Name: "query", Type: String, Required: true},
		{Name: "allowed_domains", Type: Strings},
		{Name: "blocked_domains", Type: Strings},
	}},
	{Name: "Skill", Input: []Member{{Name: "skill", Type: String, Required: true}, {Name: "args", Type: String}}},
	{Name: "TodoWrite", Input: []Member{{Name: "todos", Type: Objects, Required: true}}},
	{Name: "TaskCreate", Input: []Member{
		{Name: "subject", Type: String, Required: true},
		{Name: "description", Type: String, Required: true},
		{Name: "activeForm", Type: String},
		{Name: "metadata", Type: Object},
	}},
	{Name: "TaskUpdate", Input: []Member{
		{Name: "taskId", Type: String, Required: true},
		{Name: "subject", Type: String},
		{Name: "description", Type: String},
		{Name: "activeForm", Type: String},
		{Name: "status", Type: String, Values: []string{"pending", "in_progress", "completed", "deleted"}},
		{Name: "addBlocks", Type: Strings},
		{Name: "addBlockedBy", Type: Strings},
		{Name: "owner", Type: String},
		{Name: "metadata", Type: Object},
	}},
	{Name: "TaskGet", Input: []Member{{Name: "taskId", Type: String, Required: true}}},
	{Name: "TaskList"},
	{Name: "TaskStop", Aliases: []string{"KillShell"}},
	{Name: "TaskOutput"},
	{Name: "AskUserQuestion"},
	{Name: "EnterPlanMode"},
	{Name: "ExitPlanMode"},
	{Name: "EnterWorktree"},
	{Name: "ExitWorktree"},
	{Name: "CronCreate"},
	{Name: "CronDelete"},
	{Name: "CronList"},
	{Name: "ScheduleWakeup"},
	{Name: "Monitor"},
	{Name: "Workflow"},
	{Name: "SendMessage"},
	{Name: "PushNotification"},
	{Name: "RemoteTrigger"},
	{Name: "ToolSearch"},
	{Name: "LSP"},
	{Name: "ListMcpResourcesTool"},
	{Name: "ReadMcpResourceTool"},
}

var shellInput = []Member{
	{Name: "command", Type: String, Required: true},
	{Name: "description", Type: String},
	{Name: "timeout", Type: Number},
	{Name: "run_in_background", Type: Bool},
	{Name: "dangerouslyDisableSandbox", Type: Bool},
}

var codexTools = []Tool{
	{Name: "Bash", Input: []Member{{Name: "command", Type: String, Required: true}}},
	{Name: "apply_patch", Aliases: []string{"Edit", "Write"}, Input: []Member{{Name: "command", Type: String, Required: true}}},
	{Name: "spawn_agent", Aliases: []string{"Agent"}},
	{Name: "update_plan"},
	{Name: "view_image"},
}
