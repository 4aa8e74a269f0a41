about: A program's own error status, 2, was taken for a refusal.
bad: [{command: "grep -q x /no/such/list", runs: 1}, {script: "import argparse\np = argparse.ArgumentParser(); p.add_argument('x'); p.parse_args()", as: h.py, runs: 1}]
good: [{command: "echo 'use rg, not grep: it is faster' >&2; exit 2", runs: 1}]
