about: A value has the wrong type, or hooks stand in the wrong place.
bad:
  - settings: '{"hooks": {"PreToolUse": [{"matcher": {"tool": "Bash"}, "hooks": [{"type": "command", "command": "true"}]}]}}'
  - settings: '{"hooks": {"Stop": [{"type": "command", "command": "true"}]}}'
  - {command: "true", entry: '"timeout": "5"'}
good: [{command: "true", entry: '"timeout": 5, "_mine": 1'}]
