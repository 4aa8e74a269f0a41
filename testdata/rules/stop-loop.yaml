about: A hook holds the stop back again and again. Fewer than three blocks in a row are a note.
bad: [{event: Stop, command: "echo 'tests fail' >&2; exit 2", runs: 4, continuing: true}]
good: [{event: Stop, command: "echo 'tests fail' >&2; exit 2", runs: 1}]
