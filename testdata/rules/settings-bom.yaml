about: Codex's `hooks.json` starts with a byte order mark.
bad: [{host: codex, trust: project, settings: "\ufeff{\"hooks\": {}}"}]
good: [{host: codex, trust: project, settings: '{"hooks": {}}'}]
