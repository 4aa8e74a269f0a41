about: The hook exited with much of its payload unread.
bad: [{command: "true", windows: {exit: 0, unread: 200000}}, {command: sleep 0.3, padding: 400000, runs: 1}]
good: [{command: "true", runs: 1}]
