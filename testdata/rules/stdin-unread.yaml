about: The hook exited with much of its payload unread.
bad: [{command: "true", windows: {exit: 0, unread: 200000}}]
good: [{command: "true", runs: 1}]
