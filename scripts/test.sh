# shellcheck shell=bash
# Build and run the tests; arguments go to ctest (-R PATTERN picks some)
# shellcheck source=scripts/lib/npm.sh
source "$ROOT/scripts/lib/npm.sh"
need_lists build test
need_npm "$ROOT" # some tests put exports through prettier and markdownlint
build
[[ -d $ROOT/../shared/data ]] || echo "../shared/data is not there: the tests that read it are skipped" >&2
ctest --test-dir "$BUILD" -j "${JOBS:-$(nproc)}" --output-on-failure --no-tests=error "$@"
