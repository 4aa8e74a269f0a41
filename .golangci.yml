version: "2"

run:
  tests: true
  timeout: 20m

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [hookcap]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      # Not anchored: a cached result keeps the path of the checkout that it came from.
      - {linters: [forbidigo], path: 'cmd/hookcap/|_test\.go$'}
  settings:
    forbidigo:
      forbid:
        - {pattern: '^os\.Exit$', msg: only main exits}
        - {pattern: '^fmt\.Print', msg: print through a ui.Printer}
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        product:
          files: ["!$test", "!**/internal/testkit/agenttest/*", "!**/internal/testkit/sandbox/*"]
          list-mode: lax
          deny:
            - {pkg: net/http, desc: every hook call would pay for its start-up}
            - {pkg: hookcap/internal/testkit/sandbox, desc: it is for tests}
            - {pkg: hookcap/internal/testkit/agenttest, desc: it is for tests}
