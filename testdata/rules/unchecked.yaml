about: A field, an event, a release, an agent or a source of settings that hookcap does not know. It has not checked that part.
bad:
  - {command: "true", entry: '"runAs": "nobody"'}
  - {command: "true", runs: 1, env: [AI_AGENT=claude-code_9-0-0_harness], says: Claude Code 9.0.0 is newer than}
good: [{command: "true", entry: '"description": "a remark"', runs: 1, env: [AI_AGENT=claude-code_2-1-200_harness]}]
