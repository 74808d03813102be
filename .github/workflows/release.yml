# Builds the binaries for a tag such as v0.2.0, and publishes them as its release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu}
          - {runner: macos-15, target: aarch64-apple-darwin}
          - {runner: macos-15-intel, target: x86_64-apple-darwin}
          - {runner: windows-2025, target: x86_64-pc-windows-msvc, ending: .exe}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      ENDING: ${{ matrix.ending }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: cargo build --locked --release
      - name: The goldens hold on this platform too
        run: target/release/podsim test
      - name: Pack it under both of its names
        run: |
          name=podsim-$GITHUB_REF_NAME-$TARGET
          mkdir "$name" dist
          cp -r README.md LICENSE licenses "target/release/podsim$ENDING" "$name"
          ln "$name/podsim$ENDING" "$name/kubectl-podsim$ENDING"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum podsim-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" podsim-* SHA256SUMS --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
