# shellcheck shell=bash
# Run the tests under ASan and UBSan; arguments go to ctest. `quick` runs a few commands that reach every layer
need_lists build test lint
need_node

# expect STATUS_PATTERN ARGUMENT...: a worker's crash can pass for a finding, so the sanitizers' own logs are read too.
expect() {
  local status=0 logs=$scratch/sanitizer
  echo "markproof ${*:2}" >&2
  ASAN_OPTIONS=log_path=$logs UBSAN_OPTIONS=log_path=$logs:print_stacktrace=1 \
    "$BUILD-sanitized/markproof" "${@:2}" >"$scratch/output" 2>&1 || status=$?
  if [[ ! $status =~ ^($1)$ ]] || compgen -G "$logs.*" >/dev/null; then
    tail -n 40 "$scratch/output" >&2
    cat "$logs".* >&2 2>/dev/null || true
    echo "dev: that ended with status $status; expected $1 and no report from a sanitizer" >&2
    exit 1
  fi
}

# Unoptimised, since the compile costs far more than these runs.
quick() {
  need_packages llvm-19
  configure "$BUILD-sanitized" -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=None -DMARKPROOF_SANITIZE=ON
  BUILD=$BUILD-sanitized build markproof_cli
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  expect 0 check gate --inline=1
  expect 0 check wide --size=3
  expect 0 check storage --size=3
  expect 1 check gate --codec=cmark-gfm --out="$scratch/run"
  expect 0 init "$scratch"
  expect '0|1' check gate --inline=1 --codec="$scratch/codec.mjs"
  expect 0 convert --from=markdown --to=storage "$ROOT/docs/markdown.md"
  echo "test-sanitized: the quick run passed"
}

if [[ ${1:-} == quick ]]; then
  quick
else
  build_sanitized
  # One test crashes a codec on purpose, and expects the signal.
  ASAN_OPTIONS=handle_segv=0 ctest --test-dir "$BUILD-fuzz" -j "${JOBS:-$(nproc)}" --output-on-failure \
    --no-tests=error "$@"
fi
