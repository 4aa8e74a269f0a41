about: On Windows, `bash` is WSL's launcher.
bad:
  - {command: bash C:/p/h.sh, windows: {exit: 127, stderr: "/bin/bash: C:/p/h.sh: No such file or directory"}}
  - {command: bash C:/p/h.sh, windows: {exit: 1, stderr: "Linux 用 Windows サブシステムには、ディストリビューションがインストールされていません。"}}
good: [{command: bash C:/p/h.sh, windows: {exit: 0}}]
