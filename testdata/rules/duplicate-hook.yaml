about: One hook runs twice, from settings and a plugin, or from entries that differ only in spelling.
bad:
  - {command: "echo a", files: {.claude/settings.local.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo  a"}]}]}}'}}
good:
  - {command: "echo a", files: {.claude/settings.local.json: '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo a"}]}]}}'}}
