about: On Windows, `python` or `python3` is the Microsoft Store's stub.
bad:
  - {command: python3 h.py, windows: {exit: 49, stderr: "Python was not found; run without arguments to install from the Microsoft Store"}}
  - {command: python3 h.py, windows: {exit: 9009, stderr: "Python "}}
good: [{command: python3 h.py, windows: {exit: 0}}]
