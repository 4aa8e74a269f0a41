about: A hook takes a second or more on every prompt or tool call.
threads: [kenryu42/cc-safety-net#16]
bad:
  - runs: 2
    why: true
    command: 'npx -y release-guard@latest'
    files: {"bin/npx": "#!/bin/sh\nsleep 1\n"}
    says: resolves release-guard
good:
  - runs: 1
    command: sleep 1
