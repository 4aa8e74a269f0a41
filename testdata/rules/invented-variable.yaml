about: The hook looks for its input in a variable that no agent sets.
bad:
  - {command: 'echo "$CLAUDE_TOOL_INPUT" >/dev/null'}
  - {script: "import os\nos.environ['CLAUDE_TOOL_NAME']", as: h.py, runs: 1}
  - {command: "perl \"$CLAUDE_PROJECT_DIR\"/h.pl", files: {h.pl: "exit 2 if $ENV{CLAUDE_TOOL_INPUT} =~ /rm/"}, needs: perl, says: "<STDIN> })->{tool_input};"}
  - {command: 'echo "${CLAUDE_CHANGED_FILE}" >/dev/null', event: PostToolUse, says: tool_input.file_path}
good:
  - {script: "#!/bin/sh\nTOOL_NAME=x\necho \"$TOOL_NAME\" >&2", runs: 1}
