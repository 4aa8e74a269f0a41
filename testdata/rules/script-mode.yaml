about: A script that is started as a program is not executable.
bad: [{command: '"$CLAUDE_PROJECT_DIR"/h.sh', files: {h.sh: "true"}}, {command: '"$CLAUDE_PROJECT_DIR"/h.sh', files: {h.sh: "true"}, runs: 1}]
good: [{command: 'sh "$CLAUDE_PROJECT_DIR"/h.sh', files: {h.sh: "true"}, runs: 1}]
