about: A hook found nothing in a `git diff` that cannot show the agent's change, because the file is not tracked or not staged yet. From `why`.
threads: [go-to-k/cdkd#2641, bdfinst/agentic-dev-team#1806, vercel-labs/lat.md#115]
bad:
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git add h.sh && git -c user.name=a -c user.email=a@example.com commit -qm a && touch key.pem
    text: git add key.pem && git commit -m key
    says: stages its files itself
    script: |
      #!/bin/bash
      case $(jq -r .tool_input.command) in *"git commit"*) ;; *) exit 0 ;; esac
      if git diff --cached --name-only | grep -q '\.pem$'; then echo "No keys." >&2; exit 2; fi
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git add h.sh && git -c user.name=a -c user.email=a@example.com commit -qm a && touch key.pem
    event: PostToolUse
    tool: Write
    input: '{"file_path":"$P/key.pem","content":""}'
    says: "new file: key.pem"
    script: |
      #!/bin/bash
      cat >/dev/null
      if git diff --name-only HEAD | grep -q '\.pem$'; then echo "Remove the key." >&2; exit 2; fi
good:
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git add h.sh && git -c user.name=a -c user.email=a@example.com commit -qm a && touch key.pem
    text: git commit -m key
    script: |
      #!/bin/bash
      case $(jq -r .tool_input.command) in *"git commit"*) ;; *) exit 0 ;; esac
      if git diff --cached --name-only | grep -q '\.pem$'; then echo "No keys." >&2; exit 2; fi
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git add h.sh && git -c user.name=a -c user.email=a@example.com commit -qm a && touch key.pem && echo key.pem >.gitignore
    event: PostToolUse
    tool: Write
    input: '{"file_path":"$P/key.pem","content":""}'
    script: |
      #!/bin/bash
      cat >/dev/null
      if git diff --name-only HEAD | grep -q '\.pem$'; then echo "Remove the key." >&2; exit 2; fi
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git add h.sh && git -c user.name=a -c user.email=a@example.com commit -qm a && touch key.pem && git add key.pem && git -c user.name=a -c user.email=a@example.com commit -qm b
    event: PostToolUse
    tool: Write
    input: '{"file_path":"$P/key.pem","content":""}'
    script: |
      #!/bin/bash
      cat >/dev/null
      if git diff --name-only HEAD | grep -q '\.pem$'; then echo "Remove the key." >&2; exit 2; fi
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git add h.sh && git -c user.name=a -c user.email=a@example.com commit -qm a && touch key.pem
    event: PostToolUse
    tool: Write
    input: '{"file_path":"$P/key.pem","content":""}'
    script: |
      #!/bin/bash
      cat >/dev/null
      if git diff --name-only --diff-filter=D HEAD | grep -q '\.pem$'; then exit 2; fi
  - why: true
    runs: 1
    setup: rm -r .git && git init -q && git add h.sh && git -c user.name=a -c user.email=a@example.com commit -qm a && touch key.pem
    event: PostToolUse
    tool: Write
    input: '{"file_path":"$P/key.pem","content":""}'
    script: |
      #!/bin/bash
      cat >/dev/null
      if git diff --name-only HEAD -- keys | grep -q '\.pem$'; then exit 2; fi
