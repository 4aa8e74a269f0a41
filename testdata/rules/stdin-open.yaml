about: The agent never closed stdin, and the hook waited for its end.
bad: [{command: cat, windows: {interrupted: true, stdinopen: true}}]
good: [{command: cat, windows: {exit: 0, stdinopen: true}}]
