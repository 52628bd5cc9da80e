# shellcheck shell=bash
# Install the real codecs of adapters/ready and check each at the gate (a few minutes); `quick` checks only two
# shellcheck source=scripts/lib/npm.sh
source "$ROOT/scripts/lib/npm.sh"
if [[ ${1:-} == quick ]]; then
  set -- Ready.test_prosemirror Ready.test_incremark
else
  need_packages pandoc
fi
need_npm "$ROOT/adapters/ready"
build markproof_cli
MARKPROOF_BUILD=$BUILD PYTHONPATH=$ROOT/tests/e2e python3 "$ROOT/tests/adapters/ready_test.py" "$@"
