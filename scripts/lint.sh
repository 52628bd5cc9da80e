# shellcheck shell=bash
# Check format, lint and types; with folders as arguments, only clang-tidy on those
need_lists build lint
cd "$ROOT" || exit

# tracked PATTERN...: the project's files, committed or not
tracked() { git ls-files --cached --others --exclude-standard -- "$@"; }

# Each target is checked as one unity file, so that the libraries' headers are read once for it, not once a source.
tidy() {
  local pattern
  pattern=$(IFS='|' && echo "${*:-.}")
  configure "$BUILD-lint" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DMARKPROOF_FUZZ=ON
  ninja -C "$BUILD-lint" markproof_wire_header >&2
  python3 -c 'import json, sys; print(*(row["file"] for row in json.load(sys.stdin)), sep="\n")' \
    <"$BUILD-lint/compile_commands.json" | grep -E "^$BUILD-lint/($pattern)" |
    xargs -P "${JOBS:-$(nproc)}" -n 1 clang-tidy-19 -p "$BUILD-lint" --quiet --config-file=.clang-tidy \
      --extra-arg=-fno-caret-diagnostics
}

if (($# == 0)); then
  need_conda lint ruff
  tracked '*.cpp' '*.hpp' | xargs clang-format-19 --dry-run --Werror
  { tracked '*.sh' dev .ci/run; tracked | xargs grep -lI -m1 '^#!.*bash' --; } | sort -u | xargs shellcheck -x
  python3 scripts/lib/check_includes.py
  ruff check --quiet
  ruff format --quiet --check
  tracked '*.py' ':!tests' | xargs -r -n 1 /usr/bin/mypy --strict --no-error-summary
  [[ ! -f scripts/lib/lint-js.sh ]] || bash scripts/lib/lint-js.sh
fi
tidy "$@"
echo "lint: clean"
