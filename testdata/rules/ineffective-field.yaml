about: A field has no effect where it stands.
bad:
  - {event: Stop, command: "true", entry: '"onFailure": "block"'}
  - {event: Stop, command: "true", entry: '"if": "Bash(ls)"'}
  - {command: "true", entry: '"onFailure": "block", "async": true'}
  - {host: codex, trust: hook, command: "true", entry: '"args": ["x"]'}
  - {matcher: Bash, command: "true", entry: '"if": "git push*"', says: "fix: \"if\": \"Bash(git push*)\""}
  - {matcher: Write, command: "true", entry: '"if": "Edit(*.py)"'}
good:
  - {command: "true", entry: '"onFailure": "block", "if": "Bash(ls)"'}
  - {matcher: "mcp__srv__.*", command: "true", entry: '"if": "mcp__srv__*"'}
  - {settings: '{"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "true", "if": "Edit(*.py)"}, {"type": "command", "command": "true", "if": "Write(*.py)"}]}]}}'}
