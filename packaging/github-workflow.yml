# Copy this to .github/workflows/markproof.yml. It expects markproof among the project's devDependencies, and at the
# repository's root the markproof.toml of `markproof init`, which runs the job `standard`, with its baseline.
name: markproof
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --base reads the baseline of the target branch
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - name: Check the codec
        env:
          BASE: origin/${{ github.base_ref || github.ref_name }}
        # With --no, npx runs the installed package or fails. It never fetches one.
        run: npx --no -- markproof check --base="$BASE" --out=markproof-out
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: markproof-report
          path: markproof-out
