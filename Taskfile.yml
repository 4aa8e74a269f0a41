version: "3"

env:
  CGO_ENABLED: "0"

tasks:
  default:
    cmds: [task --list]
    silent: true

  build:
    desc: Build ./hookcap
    cmds: [go build ./cmd/hookcap]

  test:
    desc: Run the tests; those that lack Python, Wine or an agent skip
    cmds: [go test ./...]

  cover:
    desc: Measure which statements the built binary runs in tests (PACKAGES=./cmd/hookcap)
    # A process that execs or is killed reports nothing, so the share of `hookcap run` reads low.
    cmds:
      - rm -rf dist/cover && mkdir -p dist/cover/counters
      - HOOKCAP_TEST_COVERDIR="$PWD/dist/cover/counters" go test -count=1 {{.PACKAGES | default "./cmd/hookcap"}}
      - go tool covdata percent -i dist/cover/counters
      - go tool covdata textfmt -i dist/cover/counters -o dist/cover/profile.txt
      - go tool cover -html dist/cover/profile.txt -o dist/cover/index.html
      - go tool cover -func dist/cover/profile.txt | tail -n 1

  lint:
    desc: Vet and lint all code, for Linux, macOS and Windows, and the workflow
    env:
      # A cached result names the files of the checkout that it came from, so checkouts cannot share a cache.
      GOLANGCI_LINT_CACHE: "{{.ROOT_DIR}}/.task/lint"
    cmds:
      - for: [linux, darwin, windows]
        cmd: GOOS={{.ITEM}} go vet ./... && GOOS={{.ITEM}} golangci-lint run ./...
      - go mod tidy -diff
      - actionlint .github/workflows/*.yml

  drift:
    desc: Install the newest release of each agent, and print where hookcap disagrees with it
    cmds: [.ci/drift]

  fuzz:
    desc: Run each fuzzer for a while (TIME=30s)
    cmds:
      - |
        for package in $(go list ./...); do
          for fuzzer in $(go test -list '^Fuzz' "$package" | grep '^Fuzz' || true); do
            go test -run '^$' -fuzz "^$fuzzer\$" -fuzztime {{.TIME | default "30s"}} -fuzzminimizetime 20x "$package" || exit 1
          done
        done

  bench:
    desc: Measure the figures in docs/performance.md (Linux; needs jq, Python and GNU time)
    cmds:
      - go test -run '^$' -bench . -benchtime 1x -timeout 30m ./internal/testkit/bench
      - go test -run '^$' -bench . ./internal/codepage ./internal/cli

  dist:
    desc: Build release archives and their checksums in dist/
    cmds:
      - rm -rf dist
      - for:
          matrix:
            OS: [linux, darwin, windows]
            ARCH: [amd64, arm64]
        task: archive
        vars: {OS: "{{.ITEM.OS}}", ARCH: "{{.ITEM.ARCH}}"}
      - cd dist && shasum -a 256 hookcap-* > SHA256SUMS

  archive:
    internal: true
    vars:
      NAME: hookcap-{{.OS}}-{{.ARCH}}
    cmds:
      - GOOS={{.OS}} GOARCH={{.ARCH}} go build -trimpath -ldflags='-s -w' -o dist/{{.NAME}}/ ./cmd/hookcap
      - cp -R README.md README.ja.md docs dist/{{.NAME}}/
      - cd dist && {{if eq .OS "windows"}}zip -qr {{.NAME}}.zip{{else}}tar -czf {{.NAME}}.tar.gz{{end}} {{.NAME}}
      - rm -r dist/{{.NAME}}
