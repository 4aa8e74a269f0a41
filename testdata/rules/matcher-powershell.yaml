about: A guard matches Bash alone, where the agent also has a PowerShell tool, as on Windows.
bad: [{matcher: Bash, command: "true", files: {.claude/settings.local.json: '{"env": {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}}'}}]
good: [{matcher: "Bash|PowerShell", command: "true", files: {.claude/settings.local.json: '{"env": {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}}'}}]
