about: Claude Code reads `.claude/settings.json` only in the folder that it is started in, and doctor was run below that.
bad: [{command: "true", below: src}]
good: [{command: "true"}]
