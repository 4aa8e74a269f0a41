about: The hook failed, and no other rule says why.
bad: [{script: "raise ValueError('blocked list is empty')", as: h.py, runs: 1}, {script: "open('missing.txt')", as: h.py, runs: 1}]
good: [{script: pass, as: h.py, runs: 1}]
