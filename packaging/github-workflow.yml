# Copy this to .github/workflows/markproof.yml. It expects markproof.toml and its baseline at the repository's root, and
# the repository variable MARKPROOF_DEB_URL: where you keep the package that `./dev package` builds.
name: markproof
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    container: node:22-bookworm # Debian 12, which the package is built for
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --base reads the baseline of the target branch
      - name: Install markproof
        env:
          DEB_URL: ${{ vars.MARKPROOF_DEB_URL }}
        run: |
          curl --fail --location --output /tmp/markproof.deb "$DEB_URL"
          apt-get update -qq
          apt-get install -y --no-install-recommends /tmp/markproof.deb
      - run: npm ci
      - name: Check the codec
        env:
          BASE: origin/${{ github.base_ref || github.ref_name }}
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          markproof check markproof.toml --base="$BASE" --out=markproof-out
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: markproof-report
          path: markproof-out
