about: Exit 2 does not block on this event, or under Codex without a reason on stderr.
bad: [{event: SessionStart, command: "echo no >&2; exit 2", runs: 1}, {host: codex, trust: hook, command: exit 2, runs: 1}]
good: [{host: codex, trust: hook, command: "echo no >&2; exit 2", runs: 1}]
