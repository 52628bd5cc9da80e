# shellcheck shell=bash
# Fuzz under ASan and UBSan: ./dev fuzz [SECONDS [TARGET...]], by default 600 seconds for each target
need_lists build lint
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(basename -s _fuzz.cpp "$ROOT"/tests/fuzz/*_fuzz.cpp)
build_sanitized "${targets[@]/%/_fuzz}"
for target in "${targets[@]}"; do
  fuzz "$target" "$BUILD-fuzz/found/$target" -max_total_time="$seconds" -print_final_stats=1
done
