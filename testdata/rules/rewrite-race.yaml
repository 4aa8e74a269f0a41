about: Two hooks each give a new input for one call, and only one is used.
threads: [anthropics/claude-code#83353]
bad:
  - runs: 1
    command: 'jq ''{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: {command: "A=1 ls"}}}'''
    beside: 'jq ''{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: {command: "B=1 ls"}}}'''
good:
  - runs: 1
    command: 'jq ''{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: {command: "A=1 ls"}}}'''
    beside: 'cat >/dev/null'
