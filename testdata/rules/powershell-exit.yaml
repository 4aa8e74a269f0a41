about: PowerShell's `-Command` turns a program's exit 2 into 1, as under Codex on Windows.
bad:
  - {host: codex, command: python guard.py, windows: {shell: pwsh.exe, exit: 1, stderr: "blocked: rm -rf"}}
  - {host: codex, trust: hook, command: "true", entry: '"commandWindows": "python guard.py"'}
  - {needs: pwsh, command: "pwsh -NoProfile -Command 'sh guard.sh'", files: {guard.sh: "echo blocked >&2; exit 2"}, runs: 1}
good:
  - {needs: pwsh, command: "pwsh -NoProfile -Command '$LASTEXITCODE = 127; sh guard.sh; exit $LASTEXITCODE'", files: {guard.sh: "echo blocked >&2; exit 2"}, runs: 1}
