about: The hook opens `/dev/stdin`, `/dev/stdout` or `/dev/stderr`, which Linux refuses for a socket.
bad: [{command: "echo checked >/dev/stderr", runs: 1}, {script: "#!/bin/bash\ninput=$(cat /dev/stdin)"}]
good: [{command: "echo checked >&2; echo x | cat /dev/stdin", runs: 1}]
