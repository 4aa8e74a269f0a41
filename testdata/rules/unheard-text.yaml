about: The hook's words went where neither the model nor the user reads them, or a block came with no reason.
threads: [affaan-m/ECC#2082, philoserf/claude-code-config#350]
bad:
  - runs: 1
    event: PostToolUse
    earlier: ls
    text: './migrate'
    script: |
      #!/bin/sh
      case $(jq -r .tool_input.command) in
        *migrate*) echo "The schema changed; regenerate the client." >&2 ;;
      esac
  - runs: 1
    event: Stop
    command: 'echo "Remember to run the tests"'
    says: plain stdout
  - runs: 1
    command: 'echo "Use the staging server"; exit 2'
    says: the reason went to stdout
  - runs: 1
    why: true
    command: 'echo ''{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}'''
    says: gave no reason
  - runs: 1
    event: UserPromptSubmit
    command: 'echo ''{"systemMessage":"You must use the review skill."}'''
    says: only to the user
  - why: true
    runs: 1
    event: PostToolUse
    files: {"bin/check": "#!/bin/sh\nexit 1\n"}
    says: SYNTAX ERROR
    script: |
      #!/bin/bash
      cat >/dev/null
      check || echo "SYNTAX ERROR" >&2
good:
  - runs: 1
    event: PostToolUse
    command: 'echo "[debug] logged the call" >&2; echo "a.ts 20ms"'
  - runs: 1
    event: SessionStart
    command: 'echo "Remember to run the tests"'
