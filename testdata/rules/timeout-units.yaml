about: A timeout is written in milliseconds where the unit is the second, or for Gemini CLI the other way round.
bad: [{command: "true", entry: '"timeout": 5000'}, {host: gemini, event: BeforeTool, command: "true", entry: '"timeout": 30'}]
good: [{command: "true", entry: '"timeout": 3600'}, {host: gemini, event: BeforeTool, command: "true", entry: '"timeout": 5000'}]
