about: A hook keeps its state or its log where the next call will not find it. `why` finds such files, and `doctor` such variables.
threads: [philoserf/claude-code-config#341, GeneGulanesJr/LaPis#224, yonatangross/orchestkit#3806]
bad:
  - why: true
    runs: 1
    as: h.js
    needs: node
    event: PostToolUse
    says: undefined
    script: |
      require("fs").appendFileSync(`count-${process.env.NO_SUCH}`, "x");
  - why: true
    runs: 1
    event: PostToolUse
    says: process id
    script: |
      #!/bin/bash
      echo x >>"count-$$"
  - why: true
    runs: 1
    event: PostToolUse
    dir: src
    files: {"calls.log": "x"}
    says: 'agent''s cd'
    script: |
      #!/bin/bash
      echo x >>calls.log
  - files:
      .claude/settings.local.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo export RELEASE_STAGE=frozen >>\"$CLAUDE_ENV_FILE\""}]}]}}'
    says: no hook
    script: |
      #!/bin/sh
      [ "$RELEASE_STAGE" != frozen ] || { echo frozen >&2; exit 2; }
  - why: true
    runs: 1
    event: SessionStart
    says: CLAUDE_ENV_FILE
    script: |
      #!/bin/bash
      export STAGE=sandbox
      exit 0
good:
  - files:
      .claude/settings.local.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo export RELEASE_STAGE=$RELEASE_STAGE >>\"$CLAUDE_ENV_FILE\""}]}]}}'
    script: |
      #!/bin/sh
      [ "$RELEASE_STAGE" != frozen ] || { echo frozen >&2; exit 2; }
  - files:
      .claude/settings.local.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo export RELEASE_STAGE=frozen >>\"$CLAUDE_ENV_FILE\""}]}]}}'
    script: |
      #!/bin/sh
      RELEASE_STAGE=$(cat stage)
      [ "$RELEASE_STAGE" != frozen ] || { echo frozen >&2; exit 2; }
  - files:
      .claude/settings.local.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo export RELEASE_STAGE=frozen >>\"$CLAUDE_ENV_FILE\""}]}]}}'
    script: |
      #!/bin/sh
      . "$HOME/stage.sh"
      [ "$RELEASE_STAGE" != frozen ] || { echo frozen >&2; exit 2; }
  - why: true
    runs: 1
    event: PostToolUse
    script: |
      #!/bin/bash
      echo x >"state.$$"
      mv "state.$$" state
  - why: true
    runs: 1
    event: SessionStart
    script: |
      #!/bin/bash
      export LC_ALL=C
      date >/dev/null
  - why: true
    runs: 1
    event: SessionStart
    env: ["PATH=/usr/bin:/bin"]
    says: 'PATH = "/opt:/usr/bin:/bin"'
    script: |
      #!/bin/bash
      PATH=/opt:$PATH
      date >/dev/null
