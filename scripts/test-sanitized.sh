# shellcheck shell=bash
# Run the tests under ASan and UBSan; arguments go to ctest
need_lists build test lint
need_node
build_sanitized
ctest --test-dir "$BUILD-fuzz" -j "${JOBS:-$(nproc)}" --output-on-failure --no-tests=error "$@"
