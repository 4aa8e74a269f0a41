about: The hook used three quarters of its time.
bad: [{command: lint, windows: {exit: 0, took: 9s}}, {command: sleep 0.8, entry: '"timeout": 1', runs: 1}]
good: [{command: lint, windows: {exit: 0, took: 2s}}]
