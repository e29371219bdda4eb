name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    name: ${{ matrix.command }}
    strategy:
      fail-fast: false
      matrix:
        # Each push gets the first. The nightly run, and one that is started by hand, get all three.
        command: >-
          ${{ fromJSON(contains(fromJSON('["push", "pull_request"]'), github.event_name)
              && '[".ci/run"]' || '[".ci/run", ".ci/slow", "tests/fuzz/run 300"]') }}
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    # The deployment tests need root on Debian 12, and PostgreSQL runs in a user namespace.
    container:
      image: debian:12
      options: --privileged --init
    steps:
      - name: Install what the toolchain needs to install itself
        run: |
          apt-get update --quiet
          apt-get install --quiet --yes --no-install-recommends ca-certificates git procps python3-venv
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The last release is built from the history.
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ${{ matrix.command }}
      - name: Keep the inputs on which a fuzzer failed
        if: failure() && startsWith(matrix.command, 'tests/fuzz')
        uses: actions/upload-artifact@v4
        with:
          name: fuzz-failures
          path: ~/.cache/leafkeep/fuzz/failures
          include-hidden-files: true
