name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --no-progress
      - name: Install OpenMP
        if: runner.os == 'macOS'
        run: brew install libomp
      - name: Check the pins for every system
        if: runner.os == 'Linux'
        run: python packaging/launch.py --check-pins
      - name: Test, check, build and self-test
        if: runner.os == 'Linux'
        run: .ci/run --without-data # a runner has no copy of the public data sets
      - name: Test
        if: runner.os != 'Linux'
        run: python packaging/launch.py --test
      - name: Build and self-test
        if: runner.os != 'Linux'
        run: python packaging/launch.py --build
      - uses: actions/upload-artifact@v7
        with:
          name: classifier-workbench-${{ runner.os }}
          path: dist/classifier-workbench[-_]*
          compression-level: 0 # they are compressed already
