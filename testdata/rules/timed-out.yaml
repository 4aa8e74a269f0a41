about: The hook was stopped at its time limit.
bad: [{command: "cat >/dev/null; touch started; exec sleep 60", entry: '"timeout": 1', runs: 1, stopped: true}]
good: [{command: "cat >/dev/null", runs: 1}]
