about: A hook holds the stop back again and again. Fewer than three blocks in a row are a note.
bad:
  - {event: Stop, command: "echo 'tests fail' >&2; exit 2", runs: 4, continuing: true}
  - {event: Stop, command: "echo 'tests fail' >&2; exit 2", runs: 5, continuing: true, why: true, says: 5 times in a row}
good: [{event: Stop, command: "echo 'tests fail' >&2; exit 2", runs: 1}]
