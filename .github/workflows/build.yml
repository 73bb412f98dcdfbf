name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.12", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os != 'Linux'
        run: python run.py test
        env:
          PYTHONUTF8: "1" # The app names its encodings, but some tests do not.

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs a C library at least as new as the one that built it, so Linux's is built on an older one.
          - {os: ubuntu-22.04, bundle: classifier-lab, programs: ., python: .venv/bin/python}
          - {os: windows-latest, bundle: classifier-lab, programs: ., python: .venv/Scripts/python}
          - {os: macos-latest, bundle: Classifier Lab.app, programs: Contents/MacOS, python: .venv/bin/python}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install the libraries that the bundle takes with it
        if: runner.os == 'Linux'
        run: |
          read -ra packages < <(python -c "from classifier_gui.preflight import *; print(*(ALWAYS_NEEDED | NEEDED_FOR_A_WINDOW).values())")
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends "${packages[@]}"
      - run: python run.py bundle
      - run: ${{ matrix.python }} -m tests.installed "dist/${{ matrix.bundle }}/${{ matrix.programs }}"
      - name: Pack it, keeping links and modes
        run: tar -czf "classifier-lab-${RUNNER_OS}.tar.gz" -C dist "${{ matrix.bundle }}"
      - uses: actions/upload-artifact@v4
        with:
          name: classifier-lab-${{ runner.os }}
          path: classifier-lab-*.tar.gz
