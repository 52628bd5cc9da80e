# shellcheck shell=bash
# Fuzz under ASan and UBSan: ./dev fuzz [SECONDS [TARGET...]], by default 600 seconds for each target
need_lists build lint
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(basename -s _fuzz.cpp "$ROOT"/tests/fuzz/*_fuzz.cpp)
build_sanitized "${targets[@]/%/_fuzz}"
for target in "${targets[@]}"; do
  # Inputs that reach new code pile up in the first folder; failures are saved beside it.
  found=$BUILD-fuzz/found/$target
  mkdir -p "$found"
  inputs=("$found")
  [[ ! -d $ROOT/tests/fuzz/seeds/$target ]] || inputs+=("$ROOT/tests/fuzz/seeds/$target")
  [[ ! -f $ROOT/tests/fuzz/$target.dict ]] || inputs+=("-dict=$ROOT/tests/fuzz/$target.dict")
  "$BUILD-fuzz/${target}_fuzz" -max_total_time="$seconds" -max_len=1024 -timeout=20 -print_final_stats=1 \
    -artifact_prefix="$found-" "${inputs[@]}"
done
