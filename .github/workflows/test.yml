name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.15"]
    container:
      # Debian has Chromium and Caddy as plain packages. The LAN tests make network namespaces, which takes privilege.
      image: python:${{ matrix.python }}-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests install each release from the history.
          fetch-depth: 0
      - run: .ci/run

  desktop:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.13", "3.15"]
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests install each release from the history.
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      # Tests marked `linux` are deselected here.
      - run: python scripts/test
      - run: python scripts/run demo --json
