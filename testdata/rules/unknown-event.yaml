about: An event is misspelt. A name that may be a later release's is only a note.
bad: [{event: PreToolUs, command: "true"}, {event: pre_tool_use, command: "true"}]
good: [{event: PreToolUse, command: "true"}]
