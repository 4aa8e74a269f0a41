about: An interpreter or a tool is not on the hook's PATH, even where the hook hides the error.
bad:
  - {script: "#!/bin/sh\ncommand=$(jqq -r .tool_input.command 2>/dev/null)\nexit 0"}
  - {script: "#!/bin/sh\ncommand=$(jqq -r .tool_input.command 2>/dev/null)\nexit 0", runs: 1}
  - {script: "#!/usr/bin/env pythonn", runs: 1}
  - {script: "#!/no/such/python", runs: 1}
  - {command: jq ., windows: {exit: 1, stderr: "'jq' は、内部コマンドまたは外部コマンド、\n操作可能なプログラムまたはバッチ ファイルとして認識されていません。"}}
  - {script: "#!/bin/bash\nnote=\"Run `no-such-linter` first.\"\n", runs: 1, says: backticks}
good: [{script: "#!/bin/sh\ncommand -v jqq >/dev/null || exit 0\njqq .", runs: 1}]
