about: The hook was stopped at its time limit.
bad: [{command: sleep 9, windows: {interrupted: true}}]
good: [{command: sleep 9, windows: {exit: 0}}]
