name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
  # Nothing is pinned, so this finds a dependency's new release that breaks us before a user does.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: The gate, the tests and the real clients
        run: bash .ci/run
        env:
          # The frameworks' compiled dependencies come late to a new Python.
          SKIP_CLIENTS: ${{ matrix.python != '3.11' && 'yes' || '' }}

  install:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [packaging, test-lowest]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make ${{ matrix.target }}
