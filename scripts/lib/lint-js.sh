#!/usr/bin/env bash
# Checks the format, lint and types of the project's JavaScript.
set -euo pipefail
ROOT=$PWD
# shellcheck source=scripts/lib/common.sh
source scripts/lib/common.sh
# shellcheck source=scripts/lib/npm.sh
source scripts/lib/npm.sh
need_npm .
# The ready adapters are checked against their codecs' own types.
need_npm adapters/ready
git ls-files --cached --others --exclude-standard -- '*.mjs' '*.js' |
  xargs node_modules/.bin/prettier --print-width=120 --log-level=warn --check
node_modules/.bin/eslint .
node_modules/.bin/tsc
