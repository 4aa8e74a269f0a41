about: A guard refuses with a status that does not block.
bad: [{command: "echo 'Blocked: rm' >&2; exit 1", runs: 1}, {command: "echo '禁止です' >&2; exit 3", runs: 1}, {script: "#!/bin/sh\necho 'not allowed' >&2\nexit 1"},
  {host: codex, command: python guard.py, windows: {shell: pwsh.exe, release: 0.177.3, exit: 1, stderr: "blocked: rm -rf"}}]
good: [{command: "echo 'Blocked: rm' >&2; exit 2", runs: 1}]
