about: A shell hook asks git about the project's folder while the agent, or its command, works in another checkout. From `why`.
threads: [arbiterForge/codeArbiter#223]
bad:
  - why: true
    runs: 1
    dir: wt
    files: {"wt/.git": "gitdir: ../.git/worktrees/wt\n"}
    script: |
      #!/bin/bash
      [ "$(git -C "$CLAUDE_PROJECT_DIR" branch --show-current 2>/dev/null)" = release ] || exit 0
      echo "Not from this branch." >&2
      exit 2
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git init -q other
    text: cd other && git commit
    says: the command works in the repository
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      [ "$(git -C . branch --show-current)" = release ] || exit 0
      echo "Not from this branch." >&2
      exit 2
good:
  - why: true
    runs: 1
    dir: wt
    files: {"wt/.git": "gitdir: ../.git/worktrees/wt\n"}
    script: |
      #!/bin/bash
      git status >/dev/null 2>&1
      exit 0
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git init -q other
    text: cd other && git commit
    script: |
      #!/bin/bash
      cmd=$(jq -r .tool_input.command)
      [ "$(git -C "$(cut -d" " -f2 <<<"$cmd")" branch --show-current)" = release ] || exit 0
      echo "Not from this branch." >&2
      exit 2
