about: A guard was written for one agent, and is off, or refuses everything, under another that the project uses.
bad:
  - command: python3
    entry: '"args": ["${CLAUDE_PROJECT_DIR}/guard.py"]'
    matcher: Bash
    files: {.github/copilot-instructions.md: "", guard.py: "pass\n"}
    says: Copilot CLI ignores "args"
  - command: "true"
    files: {.github/copilot-instructions.md: ""}
    says: Copilot CLI ignores this whole file
  - matcher: Bash
    script: "#!/bin/sh\n[ \"$(jq -r .tool_name)\" = Bash ] || exit 0\necho no >&2; exit 2\n"
    files: {.cursor/rules/a.mdc: ""}
    says: it tests for the tool Bash, which Cursor calls Shell
  - matcher: Write
    script: "#!/bin/sh\njq -r .tool_input.file_path | grep -q env || exit 0\necho no >&2; exit 2\n"
    files: {.github/copilot-instructions.md: ""}
    says: Copilot CLI sends that as tool_input.path
  - event: UserPromptSubmit
    settings: '{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "grep -q key && echo no >&2 && exit 2; true"}]}]}}'
    files: {.github/copilot-instructions.md: ""}
    says: it refuses by exit 2, which does not count on UserPromptSubmit
  - host: gemini
    event: BeforeTool
    command: "grep -q 'rm -rf' && exit 2; true"
    says: exit 2 with no message
  - host: gemini
    event: BeforeTool
    script: "#!/bin/sh\ngrep -q rm || exit 0\necho '{\"hookSpecificOutput\":{\"permissionDecision\":\"deny\"}}'\n"
    says: it refuses by hookSpecificOutput.permissionDecision
good:
  - {command: python3, entry: '"args": ["${CLAUDE_PROJECT_DIR}/guard.py"]', files: {guard.py: "pass\n"}}
  - matcher: Bash
    script: "#!/bin/sh\njq -r .tool_input.command | grep -q rm || exit 0\necho no >&2; exit 2\n"
    files: {.github/copilot-instructions.md: "", .cursor/rules/a.mdc: ""}
  - matcher: Bash
    script: "#!/bin/sh\ncase $(jq -r .tool_name) in Bash | Shell) echo no >&2; exit 2 ;; esac\n"
    files: {.cursor/rules/a.mdc: ""}
  - {host: gemini, event: BeforeTool, command: "grep -q 'rm -rf' && echo no >&2 && exit 2; true"}
