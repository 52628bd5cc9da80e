# shellcheck shell=bash
# Run the tests under ASan and UBSan; arguments go to ctest
need_lists build test lint
need_node
build_sanitized
# One test crashes a codec on purpose, and expects the signal.
ASAN_OPTIONS=handle_segv=0 ctest --test-dir "$BUILD-fuzz" -j "${JOBS:-$(nproc)}" --output-on-failure --no-tests=error "$@"
