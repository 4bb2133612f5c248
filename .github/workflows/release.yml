name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task release
        env:
          MM_RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      - name: Test what will be published
        # An old runtime gets no security fixes, so a build by the offline route must never go out.
        run: |
          tar -xzf dist/release/mm-x86_64-unknown-linux-gnu.tar.gz -C dist --strip-components 1
          dist/mm --version | grep -F "mm ${GITHUB_REF_NAME#v} (Deno 2."
          MM_TEST_BIN=dist/mm deno task test
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
