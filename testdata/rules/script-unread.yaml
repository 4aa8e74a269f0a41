about: A script or a package that the hook runs was not read, so no rule says anything about it.
bad:
  - script: |
      #!/bin/sh
      exec python3 "$(cat which-guard)"
  - {command: 'cd /no-such-folder || true; sh x.sh', files: {x.sh: "true\n"}}
good:
  - files: {tools/check: "#!/bin/sh\ntrue\n"}
    script: |
      #!/bin/bash
      [ -n "$SKIP" ] && exit 0
      cd "$CLAUDE_PROJECT_DIR" || exit 0
      ./tools/check
  - script: |
      #!/bin/bash
      here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
      . "$here/lib.sh"
      exec bash "${CLAUDE_PROJECT_DIR:-.}/$1"
    after: ' real.sh'
    files: {"lib.sh": "true\n", "real.sh": "true\n"}
