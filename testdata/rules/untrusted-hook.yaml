about: Codex's second trust gate. The hook was never trusted, has changed or moved, or is trusted under a path in another letter case or through a link.
bad:
  - {host: codex, command: "true", trust: changed}
  - {host: codex, command: "true", trust: project}
  - {host: codex, command: "true", trust: moved}
  - {host: codex, command: "true", trust: case}
  - {host: codex, command: "true", trust: link, says: "another path to the same file"}
good:
  - {host: codex, command: "true", trust: hook}
