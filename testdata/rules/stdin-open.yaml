about: The agent never closed stdin, and the hook waited for its end.
bad: [{command: "read -r line; touch started; exec cat", entry: '"timeout": 1', runs: 1, stdinopen: true, stopped: true}, {command: cat, windows: {interrupted: true, stdinopen: true}}]
good: [{command: "read -r line", runs: 1, stdinopen: true}]
