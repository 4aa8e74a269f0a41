about: A setting switches every hook off.
bad: [{command: "true", files: {.claude/settings.local.json: '{"disableAllHooks": true}'}}]
good: [{command: "true", files: {.claude/settings.local.json: '{"disableAllHooks": false}'}}]
