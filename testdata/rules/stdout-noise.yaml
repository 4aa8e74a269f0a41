about: Stdout holds more than one JSON object, so the decision is lost.
bad: [{command: "echo Welcome; echo '{\"decision\":\"block\",\"reason\":\"no\"}'", runs: 1}, {command: "echo '{}'; echo '{\"decision\":\"block\"}'", runs: 1}]
good: [{command: "echo Welcome >&2; echo '{\"decision\":\"block\",\"reason\":\"no\"}'", runs: 1}]
