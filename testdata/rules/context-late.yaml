about: An async hook gives context for the start of a session or a prompt, which does not wait for it.
threads: [obra/superpowers#444]
bad:
  - runs: 1
    event: SessionStart
    command: 'echo ''{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"The branch is frozen."}}'''
    entry: '"async": true'
good:
  - runs: 1
    event: SessionStart
    command: 'echo ''{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"The branch is frozen."}}'''
  - runs: 1
    event: PostToolUse
    command: 'echo ''{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"The branch is frozen."}}'''
    entry: '"async": true'
