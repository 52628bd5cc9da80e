# shellcheck shell=bash
# Check format, lint and types; with folders as arguments, only clang-tidy on those
# shellcheck source=scripts/lib/style.sh
source "$ROOT/scripts/lib/style.sh"
need_lists build lint
cd "$ROOT" || exit

# Each target is checked as one unity file, so that the libraries' headers are read once for it, not once a source.
tidy() {
  configure "$BUILD-lint" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DMARKPROOF_FUZZ=ON
  ninja -C "$BUILD-lint" markproof_wire_header >&2
  tracked '*.cpp' | python3 scripts/lib/tidy_units.py "$BUILD-lint" "$@" |
    xargs -r -P "${JOBS:-$(nproc)}" -n 1 clang-tidy-19 -p "$BUILD-lint" --quiet --config-file=.clang-tidy \
      --extra-arg=-fno-caret-diagnostics
}

lint_cpp_layout() {
  tracked '*.cpp' '*.hpp' | xargs clang-format-19 --dry-run --Werror
  python3 scripts/lib/check_includes.py
}

lint_shell() {
  { tracked '*.sh'; tracked | xargs grep -lI -m1 '^#!.*bash' --; } | sort -u | xargs shellcheck -x
}

lint_python() {
  tracked '*.py' | xargs node scripts/lib/ruff.mjs check
  # A folder at a time: scripts import their neighbours, and two folders may use one name.
  local folder
  for folder in $(tracked '*.py' ':!tests' | xargs dirname | sort -u); do
    tracked ":(glob)$folder/*.py" | xargs /usr/bin/mypy --strict --no-error-summary
  done
}

lint_javascript() {
  need_npm adapters/ready # the ready adapters are checked against their codecs' own types
  run_prettier --check
  node_modules/.bin/eslint .
  node_modules/.bin/tsc
}

if (($# == 0)); then
  need_npm .
  lint_cpp_layout
  lint_shell
  lint_python
  lint_javascript
fi
tidy "$@"
echo "lint: clean"
