# Builds an installer on each system. A version's tag also gathers them in a draft release.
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

jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu with WebKitGTK 4.1, so that the package also runs on Debian 12.
          - { os: ubuntu-22.04, file: deb/*.deb }
          - { os: macos-15, file: dmg/*.dmg }
          - { os: windows-2022, file: nsis/*-setup.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: npm run package
      - name: Try the CLI that was packed
        env:
          WAKELINE_HOME: ${{ runner.temp }}/home
        run: |
          target/release/wakeline import git .
          target/release/wakeline roster
          target/release/wakeline verify
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(target/release/wakeline --version)" = "wakeline ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/release/bundle/${{ matrix.file }}
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: installer
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          digests=$(sha256sum -- *)
          echo "$digests" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." -- *
