about: PowerShell's `-Command` turns a program's exit 2 into 1, as under older releases of the agents on Windows.
bad:
  - {host: codex, command: python guard.py, windows: {shell: pwsh.exe, release: 0.169.0, exit: 1, stderr: "blocked: rm -rf"}}
  - {host: codex, trust: hook, command: "true", entry: '"commandWindows": "python guard.py"', says: "note[powershell-exit]: under an older release"}
  - {needs: pwsh, command: "pwsh -NoProfile -Command 'sh guard.sh'", files: {guard.sh: "echo blocked >&2; exit 2"}, runs: 1}
  - {command: python guard.py, windows: {shell: pwsh.exe, release: 2.1.200, exit: 1, stderr: "blocked: rm -rf"}}
  - {host: codex, command: "pwsh -Command 'python guard.py'", windows: {shell: pwsh.exe, release: 0.177.3, exit: 1, stderr: "blocked: rm -rf"}, says: "fix: pwsh -Command '$LASTEXITCODE = 127; python guard.py; exit $LASTEXITCODE'"}
good:
  - {needs: pwsh, command: "pwsh -NoProfile -Command '$LASTEXITCODE = 127; sh guard.sh; exit $LASTEXITCODE'", files: {guard.sh: "echo blocked >&2; exit 2"}, runs: 1}
