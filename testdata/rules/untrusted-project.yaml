about: Codex's first trust gate. The project is not trusted, or only under another spelling of its path.
bad: [{host: codex, command: "true"}]
good: [{host: codex, command: "true", trust: hook}]
