about: hookcap's own edits keep hooks from running or from being captured, as after its folder was deleted.
bad:
  - {command: "true", says: every Bash call and shell-form hook FAILS, files: {.claude/settings.local.json: '{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/gone/shim/made-file/hookcap-shim"}}'}}
  - says: this exec-form hook FAILS
    settings: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "/gone/hookcap", "args": ["wrap", "--host=claude", "--", "true"]}]}]}}'
good: [{command: "true", files: {.claude/settings.local.json: '{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/bin/env"}}'}}]
