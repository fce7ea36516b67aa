# A tag such as v1.2.3 gives a draft release, for a maintainer to publish. A run by hand stops at the artifact.
name: Release

on:
  push:
    tags: ['v[0-9]*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    name: ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        # Each is built where it can be run. `platform` is the folder that hooks/launch.sh looks in.
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: macos-x86_64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: macos-aarch64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: windows-x86_64, runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { platform: windows-aarch64, runner: windows-11-arm, target: aarch64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/hookbin${{ matrix.suffix }}
      # Without it, Windows would need the Visual C++ runtime. macOS has no static C library.
      RUSTFLAGS: ${{ !startsWith(matrix.platform, 'macos') && '-C target-feature=+crt-static' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup default stable && rustup target add "$TARGET"
      - name: Install a C compiler for musl, which the parsers need
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools && echo TARGET_CC=musl-gcc >>"$GITHUB_ENV"
      - run: cargo build --locked --release --target "$TARGET"
      - name: Check that it is static
        if: runner.os == 'Linux'
        run: file "$BINARY" | grep -E 'static(ally|-pie) linked'
      - name: Check that it guards and gates
        run: '"$BINARY" demo'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: ${{ env.BINARY }}
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          pattern: '{linux,macos,windows}-*'
          path: binaries
      - run: sh .ci/pack.sh binaries dist
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: ls "dist/fable-ish-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
          if-no-files-found: error

  # The only job that can write, and it runs none of the project's code.
  draft:
    if: github.ref_type == 'tag'
    needs: [test, pack]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
