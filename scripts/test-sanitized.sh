# shellcheck shell=bash
# Run the tests under ASan and UBSan; arguments go to ctest. `quick` runs the slice that CI can afford
need_lists build test lint
if [[ ${1:-} == quick ]]; then
  # Only the codecs are built: they read users' bytes, and they are where pointers into a C library are handled.
  fuzzers=(markdown storage json)
  build_sanitized codec_test "${fuzzers[@]/%/_fuzz}"
  (cd "$ROOT" && RC_PARAMS="seed=1 max_success=25" "$BUILD-fuzz/codec_test" --gtest_brief=1)
  for target in "${fuzzers[@]}"; do
    rm -rf "$BUILD-fuzz/quick/$target"
    fuzz "$target" "$BUILD-fuzz/quick/$target" -seed=1 -runs=5000 -verbosity=0
  done
else
  need_node
  build_sanitized
  # One test crashes a codec on purpose, and expects the signal.
  ASAN_OPTIONS=handle_segv=0 ctest --test-dir "$BUILD-fuzz" -j "${JOBS:-$(nproc)}" --output-on-failure \
    --no-tests=error "$@"
fi
