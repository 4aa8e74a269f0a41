about: A field of the hook's JSON is missing, misplaced, for another event or of the wrong type.
bad:
  - {command: "echo '{\"hookSpecificOutput\":{\"permissionDecision\":\"deny\"}}'", runs: 1}
  - {command: "echo '{\"permissionDecision\":\"deny\"}'", runs: 1}
  - {command: "echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\"}}' >&2", runs: 1}
  - {event: PostToolUse, runs: 1, says: "the tool's own result", script: "#!/bin/sh\necho '{\"hookSpecificOutput\":{\"hookEventName\":\"PostToolUse\",\"updatedToolOutput\":\"TOKEN=***\"}}'"}
good:
  - {event: PostToolUse, runs: 1, script: "#!/bin/sh\necho '{\"hookSpecificOutput\":{\"hookEventName\":\"PostToolUse\",\"updatedToolOutput\":{\"stdout\":\"\",\"stderr\":\"\",\"interrupted\":false}}}'"}
  - {command: "echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"no\"}}'", runs: 1}
  - {command: "echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"no\"}}' >&2; echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"no\"}}'", runs: 1}
