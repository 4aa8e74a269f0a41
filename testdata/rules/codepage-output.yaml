about: The hook's output is not UTF-8, or it could not print a character.
bad:
  - {script: "print('\\N{CHECK MARK}')", as: h.py, env: [PYTHONIOENCODING=cp932], runs: 1}
  - {script: "print('{\"decision\":\"block\",\"reason\":\"この表\"}')", as: h.py, env: [PYTHONIOENCODING=cp932], runs: 1}
good: [{script: "print('\\N{CHECK MARK}')", as: h.py, runs: 1}]
