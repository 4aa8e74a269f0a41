about: A guard answers `allow` where it has no objection, which switches the permission prompt off. From `why`.
bad:
  - why: true
    runs: 1
    script: |
      #!/bin/bash
      answer() { jq -n --arg d "$1" '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: $d, permissionDecisionReason: "policy"}}'; }
      case $(jq -r .tool_input.command) in *prod*) answer "deny" ;; *) answer "allow" ;; esac
good:
  - why: true
    runs: 1
    script: |
      #!/bin/bash
      answer() { jq -n --arg d "$1" '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: $d, permissionDecisionReason: "policy"}}'; }
      case $(jq -r .tool_input.command) in *prod*) answer "deny" ;; ls) answer "allow" ;; esac
