about: A matcher does not select what it seems to.
bad:
  - {matcher: "Bash(git push*)", command: "true"}
  - {matcher: bash, command: "true"}
  - {matcher: mcp__srv, command: "true"}
  - {matcher: "*.py", command: "true", says: "with \"if\": \"Edit(*.py)\", and with \"if\": \"Write(*.py)\""}
  - {matcher: "Edit Write", command: "true"}
  - {matcher: "Edit,Write", command: "true", host: codex, trust: hook}
  - {matcher: Wirte, command: "true", says: "fix: \"matcher\": \"Write\""}
  - {matcher: Bash, event: SessionStart, command: "true"}
  - {command: "true", event: SessionStart, matcher: start, says: "the source is startup"}
good:
  - {matcher: "Edit, Write|MultiEdit", command: "true"}
  - {matcher: "Bash(Output)?|mcp__srv__.*", command: "true"}
  - {matcher: mcp__srv__read, command: "true"}
  - {matcher: "startup|resume", event: SessionStart, command: "true"}
  - {matcher: Bash, event: SubagentStop, command: "true"}
  - {matcher: "TodoRead|LS|Skill", command: "true"}
