# Builds every package, tries each wheel on its own system, and for a tag drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.100"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { triple: x86_64-unknown-linux-gnu, runner: ubuntu-latest }
          - { triple: aarch64-unknown-linux-gnu, runner: ubuntu-latest }
          - { triple: x86_64-pc-windows-gnu, runner: ubuntu-latest }
          - { triple: x86_64-apple-darwin, runner: macos-latest }
          - { triple: aarch64-apple-darwin, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    env:
      TRIPLE: ${{ matrix.triple }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TRIPLE"
      - run: make dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.triple }}
          path: target/dist/*
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-15-intel, macos-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: The module and the command give the same drawing
        run: |
          python -m pip install --no-index --find-links dist ivboc
          livboc examples/balloon.png -o command.svg
          python -c 'import ivboc; ivboc.vectorize("examples/balloon.png").save("module.svg")'
          cmp command.svg module.svg

  release:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
