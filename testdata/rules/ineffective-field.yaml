about: A field has no effect where it stands.
bad:
  - {event: Stop, command: "true", entry: '"onFailure": "block"'}
  - {event: Stop, command: "true", entry: '"if": "Bash(ls)"'}
  - {command: "true", entry: '"onFailure": "block", "async": true'}
  - {host: codex, trust: hook, command: "true", entry: '"args": ["x"]'}
good: [{command: "true", entry: '"onFailure": "block", "if": "Bash(ls)"'}]
