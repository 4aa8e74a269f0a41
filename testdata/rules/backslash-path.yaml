about: A POSIX shell removes the backslashes of an unquoted Windows path.
bad:
  - {command: 'C:\tools\guard.exe', runs: 1}
  - {command: 'python .claude\hooks\h.py', windows: {exit: 2, stderr: "python: can't open file 'C:\\\\p\\\\.claudehooksh.py': [Errno 2] No such file or directory"}}
  - {command: 'python3 C:\work\my app\h.py', says: 'python3 "C:/work/my app/h.py"'}
good: [{command: '"C:\tools\guard.exe"', windows: {exit: 0}}]
