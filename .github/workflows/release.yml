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
        # The oldest Ubuntu on offer, so that the program runs on older lab machines.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: cargo build --release --locked
      - name: Calibrate the simulated CRT, and make a stimulus
        run: |
          target/release/isocone calibrate --instrument sim --output trial.ron
          target/release/isocone isolate trial.ron --contrast 0,0,0.5
      - name: Pack
        run: |
          name="isocone-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH"
          mkdir -p packed "$name/assets"
          cp -r target/release/isocone${{ runner.os == 'Windows' && '.exe' || '' }} README.md CHANGELOG.md LICENSE-* docs profiles scripts "$name"
          cp assets/README.md "$name/assets"
          tar -czf "packed/$name.tar.gz" "$name"
      - if: runner.os == 'Linux'
        run: packaging/deb target/release/isocone packed
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: packed

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
