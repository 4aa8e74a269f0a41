about: A new input leaves out fields that the model gave.
threads: [anthropics/claude-code#90725]
bad:
  - runs: 1
    command: 'jq ''{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: {command: "ls -l"}}}'''
    input: '{"command":"ls","timeout":600000}'
good:
  - runs: 1
    command: 'jq ''{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: {command: "ls -l"}}}'''
    input: '{"command":"ls","description":"List"}'
