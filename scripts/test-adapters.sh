# shellcheck shell=bash
# Install the real codecs of adapters/ready and check each at the gate (a few minutes)
# shellcheck source=scripts/lib/npm.sh
source "$ROOT/scripts/lib/npm.sh"
need_packages pandoc
need_npm "$ROOT/adapters/ready"
build markproof_cli
MARKPROOF_BUILD=$BUILD PYTHONPATH=$ROOT/tests/e2e python3 "$ROOT/tests/adapters/ready_test.py" "$@"
