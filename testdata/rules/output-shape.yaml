about: A field of the hook's JSON is missing, misplaced, for another event or of the wrong type.
bad:
  - {command: "echo '{\"hookSpecificOutput\":{\"permissionDecision\":\"deny\"}}'", runs: 1}
  - {command: "echo '{\"permissionDecision\":\"deny\"}'", runs: 1}
  - {command: "echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\"}}' >&2", runs: 1}
good:
  - {command: "echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"no\"}}'", runs: 1}
  - {command: "echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"no\"}}' >&2; echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"no\"}}'", runs: 1}
