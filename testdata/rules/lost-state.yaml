about: A hook keeps its state or its log in a file that the next call will not find. From `why`.
threads: [philoserf/claude-code-config#341, GeneGulanesJr/LaPis#224]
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
good:
  - why: true
    runs: 1
    event: PostToolUse
    script: |
      #!/bin/bash
      echo x >"state.$$"
      mv "state.$$" state
