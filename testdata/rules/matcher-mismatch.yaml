about: A matcher does not select what it seems to.
bad:
  - {matcher: "Bash(git push*)", command: "true"}
  - {matcher: bash, command: "true"}
  - {matcher: mcp__srv, command: "true"}
  - {matcher: "*.py", command: "true"}
  - {matcher: "Edit Write", command: "true"}
  - {matcher: "Edit,Write", command: "true", host: codex, trust: hook}
good:
  - {matcher: "Edit, Write|MultiEdit", command: "true"}
  - {matcher: "Bash(Output)?|mcp__srv__.*", command: "true"}
  - {matcher: mcp__srv__read, command: "true"}
