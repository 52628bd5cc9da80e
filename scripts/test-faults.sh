# shellcheck shell=bash
# Simulate 10,000 disturbed runs, then disturb real ones (as root); `quick` does a slice, `seed N` one simulation
build markproof_cli coordinator_test
simulate() { MARKPROOF_FIRST_SEED=$1 MARKPROOF_SEEDS=$2 "$BUILD/coordinator_test" --gtest_filter='Simulation.EverySeed*'; }
if [[ ${1:-} == seed ]]; then
  simulate "${2:?name the seed}" 1
elif [[ ${1:-} == quick ]]; then
  simulate 1 1000
  MARKPROOF_BUILD=$BUILD python3 "$ROOT/tests/e2e/faults.py" -k killed_and_resumed -k long_document
else
  need_packages iproute2
  simulate 1 10000
  MARKPROOF_BUILD=$BUILD python3 "$ROOT/tests/e2e/faults.py" "$@"
fi
