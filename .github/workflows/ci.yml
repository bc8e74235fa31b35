name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The last release's manual is run over today's crates.
          fetch-depth: 0
      # The oldest supported Rust, so that a new lint fails no unrelated change.
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: .ci/run

  platforms:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: .ci/platforms
