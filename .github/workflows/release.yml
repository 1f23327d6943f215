name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  download:
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          # A download needs a C library at least as new as its builder's, so Linux builds in an old system's container.
          - { os: ubuntu-latest, container: "python:3.13-bookworm" }
          - { os: windows-latest, container: "" }
          - { os: macos-latest, container: "" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        if: matrix.container == ''
        with:
          python-version: "3.13"
      - run: python scripts/package
      - run: dist/deadheat/deadheat demo --json --match-seconds 5
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/deadheat-*
          if-no-files-found: error

  wheel:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - run: python3 -m pip wheel --no-deps --wheel-dir dist .
      # An install goes on without the browser client, and a release must not.
      - run: python3 -m zipfile --list dist/*.whl | grep -q web/bundle/
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl

  publish:
    if: github.ref_type == 'tag'
    needs: [download, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
