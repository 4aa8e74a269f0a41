about: The hook used three quarters of its time.
bad: [{command: lint, windows: {exit: 0, took: 9s}}]
good: [{command: lint, windows: {exit: 0, took: 2s}}]
