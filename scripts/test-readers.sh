# shellcheck shell=bash
# Check that commonmark.js, markdown-it and micromark read what the built-in codec writes as it is meant
# shellcheck source=scripts/lib/npm.sh
source "$ROOT/scripts/lib/npm.sh"
need_npm "$ROOT/tests/codec/readers"
build markproof_cli
MARKPROOF_BUILD=$BUILD PYTHONPATH=$ROOT/tests/e2e python3 "$ROOT/tests/codec/readers/readers_test.py" "$@"
