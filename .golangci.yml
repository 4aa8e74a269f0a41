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
      - {linters: [forbidigo], path: '^cmd/hookcap/|_test\.go$'}
  settings:
    forbidigo:
      forbid:
        - {pattern: '^os\.Exit$', msg: only main exits}
        - {pattern: '^fmt\.Print', msg: print through package render}
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        product:
          files: ["!$test", "!**/internal/testkit/**"]
          list-mode: lax
          deny:
            - {pkg: net/http, desc: every hook call would pay for its start-up}
            - {pkg: hookcap/internal/testkit, desc: it is for tests}
        # Each layer of docs/code.md may import only itself and those below it.
        plumbing:
          files: ["!$test", "**/{capture,logs,replay}/*", "**/internal/{codepage,codepage/*,environ,files,home,jsonstr,lazy,live,phrase,proc,proc/*,render/term,shell,version}/*"]
          list-mode: lax
          allow: [hookcap/internal/render/term]
          deny:
            - {pkg: hookcap/internal/settings, desc: &above it is in a higher layer}
            - {pkg: hookcap/internal/verdict, desc: *above}
            - &agent {pkg: hookcap/internal/agent, desc: *above}
            - &proxy {pkg: hookcap/internal/proxy, desc: *above}
            - &swap {pkg: hookcap/internal/swap, desc: *above}
            - &history {pkg: hookcap/internal/history, desc: *above}
            - &diagnose {pkg: hookcap/internal/diagnose, desc: *above}
            - &trial {pkg: hookcap/internal/trial, desc: *above}
            - &export {pkg: hookcap/internal/export, desc: *above}
            - &render {pkg: hookcap/internal/render, desc: *above}
            - &cli {pkg: hookcap/internal/cli, desc: *above}
        values:
          files: ["!$test", "**/internal/{finding,settings,verdict}/**"]
          list-mode: lax
          deny: [*agent, *proxy, *swap, *history, *diagnose, *trial, *export, *render, *cli]
        agents:
          files: ["!$test", "**/internal/agent/**"]
          list-mode: lax
          deny: [*proxy, *swap, *history, *diagnose, *trial, *export, *render, *cli]
        calls:
          files: ["!$test", "**/internal/{history,proxy,swap,world}/**"]
          list-mode: lax
          deny: [*diagnose, *trial, *export, *render, *cli]
        analysis:
          files: ["!$test", "**/internal/diagnose/**"]
          list-mode: lax
          deny: [*proxy, *trial, *export, *render, *cli]
        trials:
          files: ["!$test", "**/internal/{export,trial}/**"]
          list-mode: lax
          deny: [*proxy, *render, *cli]
        render:
          files: ["!$test", "**/internal/render/**"]
          list-mode: lax
          deny: [*proxy, *cli]
        one-list-of-agents:
          files: ["!$test", "!**/internal/agent/**", "!**/internal/testkit/**"]
          list-mode: lax
          allow: [hookcap/internal/agent$, hookcap/internal/agent/agents]
          deny: [{pkg: hookcap/internal/agent/, desc: reach an agent through package agents}]
