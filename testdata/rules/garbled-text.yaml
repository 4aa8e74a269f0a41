about: Context reaches the model with terminal codes, a doubled escape, an unexpanded command or `[object Object]` in it.
threads: [affaan-m/ECC#642]
bad:
  - runs: 1
    event: SessionStart
    command: 'printf ''\033[32mBranch:\033[0m release'''
  - runs: 1
    event: SessionStart
    command: 'echo ''Branch: $(git branch --show-current)'''
    says: not expanded
  - runs: 1
    event: SessionStart
    command: 'printf ''%s'' ''a\nb\nc'''
    says: escaped twice
good:
  - runs: 1
    event: SessionStart
    command: 'echo ''Write `$(pwd)` for the folder'''
