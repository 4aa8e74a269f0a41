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
    # Imports run one way. Each layer may use only the layers listed before it; docs/code.md draws them.
    depguard:
      rules:
        product:
          files: ["!$test", "!**/internal/agenttest/*", "!**/internal/sandbox/*"]
          list-mode: lax
          deny:
            - {pkg: net/http, desc: every hook call would pay for its start-up}
            - {pkg: hookcap/internal/sandbox, desc: it is for tests}
            - {pkg: hookcap/internal/agenttest, desc: it is for tests}
        leaves:
          files: ["!$test", "**/{capture,logs}/*", "**/internal/{environ,home,host,lazy,shrink,ui,version,wrapped}/*"]
          list-mode: lax
          deny: &upward [{pkg: hookcap/, desc: it is not in a lower layer}]
        basics:
          files: ["!$test", "**/internal/{codepage,proc,shell,trust}/*"]
          list-mode: lax
          allow: [hookcap/internal/environ, hookcap/internal/host, hookcap/internal/ui]
          deny: *upward
        one-call:
          files: ["!$test", "**/replay/*", "**/internal/{codepage/emulate,proxy,redact,settings,verdict}/*"]
          list-mode: lax
          allow:
            - hookcap/capture
            - hookcap/internal/codepage$
            - hookcap/internal/environ
            - hookcap/internal/home
            - hookcap/internal/host
            - hookcap/internal/lazy
            - hookcap/internal/proc
            - hookcap/internal/shell
            - hookcap/internal/shrink
            - hookcap/internal/trust
            - hookcap/internal/ui
            - hookcap/internal/version
            - hookcap/internal/wrapped
            - hookcap/logs
          deny: *upward
        rules:
          files: ["!$test", "**/internal/diagnose/*"]
          list-mode: lax
          deny:
            - &calls {pkg: hookcap/internal/calls}
            - &swap {pkg: hookcap/internal/swap}
            - &launch {pkg: hookcap/internal/launch}
            - &rerun {pkg: hookcap/internal/rerun}
            - &demo {pkg: hookcap/internal/demo}
            - &probe {pkg: hookcap/internal/probe}
            - &report {pkg: hookcap/internal/report}
            - &repro {pkg: hookcap/internal/repro}
            - &cli {pkg: hookcap/internal/cli}
        project:
          files: ["!$test", "**/internal/{calls,swap}/*"]
          list-mode: lax
          deny: [*calls, *swap, *launch, *rerun, *demo, *probe, *report, *repro, *cli]
        engines:
          files: ["!$test", "**/internal/{launch,rerun}/*"]
          list-mode: lax
          deny: [*launch, *rerun, *demo, *probe, *report, *repro, *cli]
        features:
          files: ["!$test", "**/internal/{demo,probe,report,repro}/*"]
          list-mode: lax
          deny: [*demo, *probe, *report, *repro, *cli]
