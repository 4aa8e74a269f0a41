about: A background child holds the hook's output open, which can cost the decision.
bad: [{host: codex, trust: hook, command: "sleep 2 & echo no >&2; exit 2", runs: 1}]
good: [{host: codex, trust: hook, command: "sleep 2 >/dev/null 2>&1 & echo no >&2; exit 2", runs: 1}]
