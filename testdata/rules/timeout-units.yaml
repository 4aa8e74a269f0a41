about: A timeout is written in milliseconds.
bad: [{command: "true", entry: '"timeout": 5000'}]
good: [{command: "true", entry: '"timeout": 3600'}]
