about: A shell hook asks git about the project's folder while the agent works in another worktree. From `why`.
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
good:
  - why: true
    runs: 1
    dir: wt
    files: {"wt/.git": "gitdir: ../.git/worktrees/wt\n"}
    script: |
      #!/bin/bash
      git status >/dev/null 2>&1
      exit 0
