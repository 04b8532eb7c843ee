name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      # The oldest Node that the npm package supports. .ci/run adds the release's.
      - uses: actions/setup-node@v7
        with: { node-version: 20 }
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  build:
    needs: test
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version-file: .ci/release-node, check-latest: true }
      - run: npm ci && npm run release && npm run smoke
      - name: Check the recorded answers on the binary that ships
        if: runner.os == 'Linux'
        run: npm run test:binary -- --no-e2e
      - name: Install the archive as the action's users will
        uses: ./
        with:
          download-url: file://${{ runner.os == 'Windows' && '/' || '' }}${{ github.workspace }}/dist
          command: rules test
          path: examples/rules
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist/*.tar.gz

  publish:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version-file: .ci/release-node }
      - run: npm ci
      - name: The tag must be the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v8
        with: { path: dist, merge-multiple: true }
      - run: |
          downloads="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          npm run release -- --manifest-only --base-url "$downloads"
          gh release create "$GITHUB_REF_NAME" dist/*.tar.gz dist/checksums.txt krew-manifest.yaml --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
