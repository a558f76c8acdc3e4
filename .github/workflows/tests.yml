# For whoever hosts this repository on GitHub. This workflow has not been run.
# The project's own checks are .ci/run, which tests on Linux, and under wine in place of Windows.
name: tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
        exclude:
          # The tests spell paths through a subclass of Path, which pathlib supports from 3.12.
          - { system: windows-latest, python: "3.11" }
        include:
          - { system: windows-latest, python: "3.12" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The tests of upgrading read the last release out of the history.
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable ".[dev]"
      - run: python -m pytest --numprocesses auto --dist loadfile --ignore tests/clients
