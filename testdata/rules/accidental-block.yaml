about: A program's own error status, 2, was taken for a refusal.
bad:
  - {command: "grep -q x /no/such/list", runs: 1}
  - {script: "import argparse\np = argparse.ArgumentParser(); p.add_argument('x'); p.parse_args()", as: h.py, runs: 1}
  - {command: "perl \"$CLAUDE_PROJECT_DIR\"/h.pl", files: {h.pl: "use No::Such;"}, needs: perl, runs: 1}
  - {command: "grep -E 'a(' /dev/null", runs: 1}
  - {command: "grep --no-such-option", runs: 1}
good:
  - {command: "echo 'use rg, not grep: it is faster' >&2; exit 2", runs: 1}
  - {command: "echo \"grep: use rg instead\" >&2; exit 2", runs: 1}
  - {command: "echo \"panic: that would delete everything\" >&2; exit 2", runs: 1}
  - {command: "bash -n deploy.sh || exit 2", files: {deploy.sh: if then}, runs: 1}
  - {command: "echo 'if then' | bash -n || exit 2", runs: 1}
  - {command: "perl -c new.pl || exit 2", files: {new.pl: "use No::Such;"}, needs: perl, runs: 1}
