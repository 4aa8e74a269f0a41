# Builds hookcap and runs its tests on Windows and macOS. Linux is checked by .ci/run.
name: systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      CGO_ENABLED: "0"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      # Python 3.15 no longer uses the code page, which is what the tests examine.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: "22"

      # The runner sets CI, so a test that lacks a tool fails. The image has git, jq and pwsh.
      # The tests that drive a real agent need Linux's namespaces, and skip here.
      - name: Install what the tests need
        run: |
          go install github.com/zricethezav/gitleaks/v8@v8.30.1
          npm install --silent --ignore-scripts --omit=optional --omit=peer --prefix "$RUNNER_TEMP/sdk" @anthropic-ai/claude-agent-sdk@0.3.358
          echo "HOOKCAP_TEST_CLAUDE_TYPES=$RUNNER_TEMP/sdk/node_modules/@anthropic-ai/claude-agent-sdk/sdk.d.ts" >>"$GITHUB_ENV"
      - name: Install timeout
        if: runner.os == 'macOS'
        run: brew install coreutils

      - run: go build ./cmd/hookcap
      - run: go test -count=1 -timeout=40m ./...
      - run: ./hookcap demo
