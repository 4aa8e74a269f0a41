about: Hooks stand in a file that the agent does not read.
threads: [peiman/ckeletin-go#96]
bad:
  - settings: '{}'
    files: {".claude/hooks.json": "{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"./guard.sh\"}]}]}}"}
  - settings: '{}'
    files: {".claude/hooks/hooks.json": "{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"./guard.sh\"}]}]}}"}
good:
  - settings: '{}'
    files: {".claude/settings.example.json": "{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"./guard.sh\"}]}]}}"}
  - command: 'true'
    files: {".claude/hooks.json": "{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"true\"}]}]}}"}
